// Whether the page has finished reacting.

/** Between a script's actions, only timers this short are waited for. */
const BRIEF_TIMER_MS = 20;
const LONGEST_ANIMATION_MS = 1000;
/** A task that waited longer for its turn shows that the page is at work, as on a render in slices. */
const IDLE_TURN_MS = 4;
/** A page that isn't shown draws no frames. */
const LONGEST_FRAME_MS = 100;
const MOVES = /^(transform|translate|scale|left|top|right|bottom|(max|min)?(width|height)|margin.*|gridTemplate.*)$/i;

function nextTask() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
}

async function isTurnSlow() {
  const asked = performance.now();
  await nextTask();
  return performance.now() - asked > IDLE_TURN_MS;
}

const nextFrame = () => new Promise((resolve) => {
  requestAnimationFrame(() => resolve(nextTask()));
  setTimeout(resolve, LONGEST_FRAME_MS);
});

/** A list that opens at the press takes the release. */
const RELEASE_COMES_MS = 100;
let [releasedAt, onRelease] = [0, null];
listen(window, "pointerup", ({ isTrusted }) => isTrusted && ((releasedAt = Date.now()), onRelease?.(true)));

/** Whether a click that was sent to the window at that time has come. */
const awaitRelease = (sent) => releasedAt >= sent || new Promise((resolve) => {
  onRelease = resolve;
  setTimeout(resolve, RELEASE_COMES_MS, false);
});

/** A ripple or a change of colour alters nothing that is read. */
function changesWhatIsRead(animation, isBrief) {
  const { effect } = animation;
  const { endTime } = effect.getComputedTiming();
  if (animation.playState !== "running" || !(endTime <= LONGEST_ANIMATION_MS) || !effect.target) return false;
  const properties = effect.getKeyframes().flatMap(Object.keys);
  const moves = properties.some((it) => MOVES.test(it));
  const isSwitch = [effect.target, effect.target.parentElement].some((it) => records.get(ids.get(it))?.node.role === "switch");
  const hasContent = !effect.pseudoElement && (effect.target.textContent.trim() || effect.target.querySelector(FOCUS_TAKERS));
  const isLabel = effect.target.matches("label, legend");
  if (isSwitch) return moves;
  return Boolean(hasContent) && !isLabel && (moves || (!isBrief && properties.some((it) => it === "opacity" || it === "visibility")));
}

/** What it is still at, or null. */
async function pending(isBrief) {
  // One slow turn may be the drawing of a frame.
  const isAtWork = (await isTurnSlow()) && (await isTurnSlow());
  if (document.readyState === "loading") return "loading";
  if (isAtWork) return "work";
  if (askPage(window, "timers") <= (isBrief ? BRIEF_TIMER_MS : Infinity)) return "timers";
  return document.getAnimations().some((it) => changesWhatIsRead(it, isBrief)) ? "animations" : null;
}

/** Observers of sizes and of scrolling run with a frame. Gives whether anything changed by then. */
async function changesInFrame() {
  noteMutations(observer.takeRecords());
  const before = mutations;
  await nextFrame();
  return mutations > before;
}
