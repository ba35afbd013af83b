// The methods that act on an app.
import { Array, Number } from "./builtins.js";
import {
  amount, integer, invalid, isRecord, milliseconds, options, text, word, wrong,
} from "./checks.js";
import { call, timedTarget } from "./handle.js";
import { shown } from "./host.js";
import { TARGET, target } from "./targets.js";

const act = (handle, action) => call(handle, { act: action });

const modifiers = (value, what) => [value].flat().flatMap((names) => text(names, what).split("+"));

function click(handle, what, defaults, [value, given, more]) {
  if (typeof value === "number" && typeof given === "number") [value, given, more] = [[value, given], more];
  if (more !== undefined) throw invalid(`${what} takes a target and options.`, `See help("${what}").`);
  const { timeout, exact, ...chosen } = options(
    given,
    what,
    {
      button: word("left", "right", "middle"), count: integer(1, 10), modifiers,
      durationMs: milliseconds, ...TARGET,
    },
    { mouseButton: "button", clickCount: "count", key: "modifiers", modifier: "modifiers" },
  );
  const settings = { button: "left", count: 1, modifiers: [], durationMs: 0, ...defaults, ...chosen };
  act(handle, { click: { target: target(value, `${what}'s target`, { timeout, exact }), ...settings } });
}

/** `typeText(target, text)` can only mean: focus it first. */
function enter(handle, what, checks, [first, second]) {
  const aimed = typeof second === "string";
  const content = text(aimed ? second : first, `${what}'s text`);
  if (aimed) act(handle, { focus: target(first, `${what}'s target`) });
  else options(second, what, checks);
  act(handle, { [what]: content });
}

function pasteFormat(value, what) {
  if (word("text", "md", "html")(value, what) !== "html") return value;
  throw invalid("paste delivers plain text, so HTML would arrive as its source.", "Leave out format if that is meant.");
}

export const actions = {
  async click(...values) {
    click(this, "click", {}, values);
  },
  async doubleClick(...values) {
    click(this, "doubleClick", { count: 2 }, values);
  },
  async rightClick(...values) {
    click(this, "rightClick", { button: "right" }, values);
  },
  async hover(value, given) {
    if (typeof value === "number" && typeof given === "number") [value, given] = [[value, given]];
    act(this, { hover: timedTarget(value, given, "hover") });
  },
  async scroll(value, direction, distance) {
    const whole = typeof value === "string" && typeof direction !== "string" && /^(up|down|left|right)$/i.test(value);
    if (whole) [direction, distance] = [value, direction];
    if (!isRecord(distance)) distance = { pages: distance };
    const checks = { pages: amount, pixels: amount, ...TARGET };
    const { pages, pixels, timeout, exact } = options(distance, "scroll", checks);
    if (pages !== undefined && pixels !== undefined) throw invalid("scroll got pages and pixels.", "Pass one.");
    act(this, {
      scroll: {
        target: whole ? null : target(value, "scroll's target", { timeout, exact }),
        direction: word("up", "down", "left", "right")(direction, "scroll's direction"),
        amount: pixels === undefined ? { pages: pages ?? 1 } : { pixels },
      },
    });
  },
  async drag(from, to, given) {
    const stops = (value, what) => {
      if (!Array.isArray(value)) throw wrong(what, "a list of targets", value);
      // Two numbers are a point everywhere else.
      return value.length === 2 && value.every(Number.isFinite) ? [value] : value;
    };
    const { via = [], ...chosen } = options(given, "drag", { via: stops, ...TARGET });
    act(this, { drag: [from, ...via, to].map((stop) => target(stop, "Each end and stop of a drag", chosen)) });
  },
  async setValue(value, content, given) {
    const what = "setValue's value";
    if (typeof content === "string") text(content, what);
    else if (typeof content !== "boolean" && !Number.isFinite(content)) {
      throw wrong(what, "a string, number or boolean", content);
    }
    act(this, { setValue: [timedTarget(value, given, "setValue"), content] });
  },
  async focus(value, given) {
    act(this, { focus: timedTarget(value, given, "focus") });
  },
  async selectText(value, content, given) {
    const { timeout, exact, ...chosen } = options(given, "selectText", {
      prefix: text, suffix: text, selectionType: word("text", "cursor_before", "cursor_after"), ...TARGET,
    });
    act(this, {
      selectText: {
        target: target(value, "selectText's target", { timeout, exact }), text: text(content, "selectText's text"),
        prefix: "", suffix: "", selectionType: "text", ...chosen,
      },
    });
  },
  async performSecondaryAction(value, action, given) {
    const what = "performSecondaryAction";
    act(this, { [what]: [timedTarget(value, given, what), text(action, `${what}'s action`)] });
  },
  async pressKey(key, given) {
    if (Array.isArray(key) || typeof given === "string") {
      throw invalid("pressKey takes one key or chord.", 'Write a chord as "ctrl+s", and call it once for each key.');
    }
    const checks = { durationMs: milliseconds, count: integer(1, 10_000), modifiers };
    const chosen = options(given, "pressKey", checks, { repeat: "count", times: "count" });
    const chord = [...(chosen.modifiers ?? []), text(key, "pressKey's key")].join("+");
    for (let left = chosen.count ?? 1; left > 0; left--) act(this, { pressKey: [chord, chosen.durationMs ?? 0] });
  },
  async typeText(first, second) {
    enter(this, "typeText", {}, [first, second]);
  },
  async paste(first, second) {
    enter(this, "paste", { format: pasteFormat }, [first, second]);
  },
  async activate(given) {
    options(given, "activate", {});
    act(this, "activate");
  },
  async menu(...path) {
    const names = path.flat().map((name) => text(name, "Each step of a menu path"));
    const entries = call(this, { menu: names.length === 1 ? names[0].split(" > ") : names });
    return shown(entries);
  },
};
