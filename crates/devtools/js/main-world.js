// Runs among the page's own scripts, since only there can their listeners and timers be seen. It
// leaves no name behind, and answers events whose types start with `channel`.
(channel) => {
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  const { CustomEvent, Map, Proxy, Reflect, String } = window;
  const { stringify } = JSON;
  const now = performance.now.bind(performance);
  const send = (type, detail) => dispatchEvent.call(window, new CustomEvent(channel + type, { detail, cancelable: true }));
  if (!send("present")) return;
  const on = (type, listener) => addEventListener.call(window, type, listener, { capture: true, passive: !type.startsWith(channel) });
  on(`${channel}present`, (event) => event.preventDefault());

  /** A framework's root listens for every type of event. */
  const ROOT_TYPES = 30;
  let listenersOf = () => ({});
  on(`${channel}lend`, ({ detail }) => (listenersOf = detail));
  on(`${channel}listeners`, (event) => {
    const target = event.composedPath()[0];
    const all = listenersOf(target) ?? {};
    const own = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"].flatMap((type) => all[type] ?? []);
    if (!own.length) return;
    const delegated = window.jQuery?._data?.(target, "events")?.click ?? [];
    const isRoot = Reflect.ownKeys(all).length > ROOT_TYPES;
    send("answer", stringify({ isRoot, code: own.map((it) => String(it.listener)), selectors: delegated.map((it) => it.selector) }));
  });

  on(`${channel}wheel`, (event) => {
    const listens = (all) => (all?.wheel ?? all?.mousewheel) && Reflect.ownKeys(all).length <= ROOT_TYPES;
    const near = event.composedPath().slice(0, 3).filter((it) => it.parentElement);
    if (near.some((it) => listens(listenersOf(it)))) send("answer", "true");
  });

  on(`${channel}types`, (event) => {
    const field = event.composedPath()[0];
    // React keeps an element's handlers on the element, and its `onChange` is for each key.
    const handlers = Object.entries(field).find(([key]) => key.startsWith("__reactProps"))?.[1] ?? {};
    const ofReact = Object.keys(handlers).filter((key) => handlers[key] && /^on(Blur|Key)/.test(key));
    const ofForm = Object.keys((field.form && listenersOf(field.form)) ?? {}).filter((type) => !type.startsWith("key"));
    send("answer", stringify([...Object.keys(listenersOf(field) ?? {}), ...ofForm, ...ofReact.map((key) => key.slice(2).toLowerCase())]));
  });

  /** A longer timer is no part of the reaction to an action, and nor is one that is set later than `LATEST`. */
  const [LONGEST, LATEST] = [500, 1000];
  /** A callback that is set this often with no action is the page's own clock. */
  const [TICKS, TICKS_WITHIN] = [3, 3000];
  let acted = now();
  /** The callback that ran last, as far as it tells what caused the next. */
  let ran = null;
  const [awaited, ticks] = [new Map(), new Map()];
  const noteAction = () => ([acted, ran] = [now(), null]);
  for (const type of ["pointerdown", "pointerup", "pointermove", "keydown", "beforeinput", "wheel", "paste", "DOMContentLoaded"]) {
    on(type, (event) => event.isTrusted && noteAction());
  }
  on(`${channel}acted`, noteAction);
  on(`${channel}timers`, () => {
    const delays = [...awaited.values()].filter((it) => now() < it.set + it.delay + LONGEST).map((it) => it.delay);
    if (delays.length) send("answer", stringify(Math.min(...delays)));
  });

  function isReaction(callback, delay) {
    const [time, code] = [now(), String(callback)];
    const tick = ticks.get(code);
    const count = tick && time - tick.time < TICKS_WITHIN ? tick.count : 0;
    // Its promises run just after it.
    const cause = ran && time - ran.end < 2 ? ran : null;
    const isOfAction = cause ? cause.isReaction && time + delay - acted < LONGEST : time - acted < LATEST;
    if (!isOfAction) ticks.set(code, { time, count: count + 1 });
    return isOfAction && delay <= LONGEST && count < TICKS;
  }

  function follow(start, cancel, kind, delayOf) {
    window[start] = new Proxy(window[start], {
      apply(original, self, [callback, ...rest]) {
        if (typeof callback !== "function") return Reflect.apply(original, self, [callback, ...rest]);
        const delay = delayOf(rest);
        const timer = { delay, set: now(), isReaction: isReaction(callback, delay) };
        const id = Reflect.apply(original, self, [function (...values) {
          awaited.delete(kind + id);
          ran = { isReaction: timer.isReaction, end: Infinity };
          try {
            return Reflect.apply(callback, this, values);
          } finally {
            if (ran) ran.end = now();
            timer.isReaction = false;
          }
        }, ...rest]);
        if (timer.isReaction) awaited.set(kind + id, timer);
        return id;
      },
    });
    window[cancel] = new Proxy(window[cancel], {
      apply(original, self, [id]) {
        awaited.delete(kind + id);
        return Reflect.apply(original, self, [id]);
      },
    });
  }
  follow("setTimeout", "clearTimeout", "timer", ([delay]) => Number(delay) || 0);
  follow("setInterval", "clearInterval", "timer", ([delay]) => Number(delay) || 0);
  follow("requestAnimationFrame", "cancelAnimationFrame", "frame", () => 0);
}
