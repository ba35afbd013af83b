// Runs one script: `$gb` is what the engine's loop and rewritten scripts call.
import { Error, JSON, Object, Promise, String } from "./builtins.js";
import { format, toJson } from "./format.js";
import { NO_OUTSIDE, USE_APPS, require } from "./globals.js";
import { GloveboxError, ask, emitted, here, print, printed, unrepeated } from "./host.js";
import { recording } from "./steps.js";
import { dropTimers, fireNext, hasIntervals, hasTimers, holdsCallOpen } from "./timers.js";

const MESSAGE_LENGTH = 4000;
const global = globalThis;

/** The next step for errors that the language itself throws. */
const HINTS = [
  [/^(process|fetch|Deno|Bun|Buffer|fs|XMLHttpRequest|WebSocket|WebAssembly|document|window) is not defined/, `${NO_OUTSIDE} ${USE_APPS}`],
  [/^(Intl|Temporal) is not defined/, "Use Date and toFixed."],
  [/ is not defined/, "Declare it first. Only top-level bindings last between calls, and none outlast a reset."],
  [/not a function|not iterable/, "Is an await missing? Elements are plain data: act with app.click(element)."],
  [/call stack size/, "Look for a function that calls itself without end."],
];

/** `result` is `{value}` or `{error}` once the script has ended. */
let run = {};

function reset() {
  dropTimers();
  printed.clear();
  emitted.clear();
  run = {};
}

function describe(error, unawaited) {
  const isError = error instanceof Error;
  const message = String(isError ? error.message : format(error));
  const own = error instanceof GloveboxError;
  const known = isError && !own ? HINTS.find(([pattern]) => pattern.test(message))?.[1] : undefined;
  const hint = [known, unawaited && "It wasn't awaited, so the script went on."].filter((part) => part).join(" ");
  const cause = message.length > MESSAGE_LENGTH ? `${message.slice(0, MESSAGE_LENGTH)}...` : message;
  const stack = isError ? String(error.stack) : Object.is(run.thrown?.error, error) && run.thrown?.stack;
  return {
    title: isError && /^\w{1,40}$/.test(error.name) ? String(error.name) : "Error",
    error: { kind: own ? error.kind : "script", cause: (hint ? cause.replace(/[^.?!]$/, "$&.") : cause).toWellFormed(), hint },
    stack: (stack || "").toWellFormed(),
  };
}

function ending(unhandled) {
  const { result } = run;
  if (result && "error" in result) {
    if (unhandled.length && unhandled[0] !== result.error) print(`An earlier step that wasn't awaited failed too: ${format(unhandled[0])}`);
    return { threw: describe(result.error) };
  }
  if (unhandled.length) {
    if (unhandled.length > 1) print(`${unhandled.length} steps that weren't awaited failed. The first:`);
    return { threw: describe(unhandled[0], true) };
  }
  if (!result) throw new GloveboxError("script", "The script awaits a promise that nothing is left to settle.", "Timers end with their call.");
  if (hasIntervals()) print("An interval was still set. Timers end with their call.");
  const { value } = result;
  const text = value === undefined || printed.has(value) ? undefined : value === "" ? '""' : unrepeated(format(value)).toWellFormed();
  return { returned: { text, json: toJson(value) } };
}

function begin(body) {
  try {
    const [args, isRecorded] = ask("start", "");
    if (args !== null) global.args = JSON.parse(args);
    recording.on = isRecorded;
  } catch (error) {
    return Promise.reject(error);
  }
  return body();
}

const control = {
  reset,

  /** `body` is the script as a function, or the error that compiling it gave. */
  start(body) {
    reset();
    const own = run;
    if (typeof body !== "function") own.result = { error: body };
    else begin(body).then((value) => (own.result ??= { value }), (error) => (own.result = { error }));
  },

  /** Fires a timer, if the call should go on to one. */
  step() {
    const { result } = run;
    if (result ? "error" in result || !holdsCallOpen() : !hasTimers()) return false;
    try {
      fireNext();
    } catch (error) {
      run.result = { error };
    }
    return true;
  },

  /** Takes the reasons of the rejections that nothing handled. Gives an `Ending` as JSON. */
  finish(...unhandled) {
    try {
      return JSON.stringify(ending(unhandled));
    } catch (error) {
      return JSON.stringify({ threw: describe(error instanceof Error ? error : "The result can't be printed.") });
    } finally {
      reset();
    }
  },

  declare(names) {
    for (const name of names) if (!(name in global)) global[name] = undefined;
  },

  define(name, value) {
    global[name] = Object.defineProperty(value, "name", { value: name });
  },

  thrown(error) {
    run.thrown = { error, stack: here() };
    return error;
  },

  import: require,
};

Object.defineProperty(global, "$gb", { value: Object.freeze(control) });
Error.stackTraceLimit = 30;
