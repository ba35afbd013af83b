// Argument checks. A check takes a value and what to call it, and gives the value to use or throws.
import { Array, Math, Number, Object, Promise, Proxy, RegExp, Set, String } from "./builtins.js";
import { brief } from "./format.js";
import { GloveboxError, ask } from "./host.js";

export const invalid = (cause, hint) => new GloveboxError("invalid", cause, hint);

export function wrong(what, expected, value) {
  const hint = value instanceof Promise ? "An await is missing." : "";
  return invalid(`${what} must be ${expected}, not ${brief(value)}.`, hint);
}

export const isRecord = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value) &&
  !(value instanceof RegExp || value instanceof Promise);

/** Names the nearest of `known` if one is near, and else all of them. */
function suggestion(name, known) {
  const nearest = ask({ nearest: { name: name.toWellFormed(), known } });
  if (nearest) return `Did you mean ${nearest}?`;
  return known.length ? `There are: ${known.join(", ")}.` : "There are none.";
}

export function flag(value, what) {
  if (typeof value !== "boolean") throw wrong(what, "true or false", value);
  return value;
}

export function amount(value, what) {
  if (typeof value !== "number" || !(value >= 0)) throw wrong(what, "a number from 0", value);
  return Math.min(value, Number.MAX_SAFE_INTEGER);
}

export const milliseconds = (value, what) => Math.ceil(amount(value, what));

export const integer = (least, most = Number.MAX_SAFE_INTEGER) => (value, what) => {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw wrong(what, `a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ""}`, value);
};

export function text(value, what) {
  if (Number.isFinite(value)) return String(value);
  if (typeof value !== "string") throw wrong(what, "a string", value);
  if (!value.isWellFormed()) throw invalid(`${what} holds half of a character.`, "Cut text with [...text].slice().");
  return value;
}

/** One of `words`, in any letter case or by its first letter if no other shares that. */
export const word = (...words) => (value, what) => {
  const given = typeof value === "string" ? value.toLowerCase() : undefined;
  const matches = words.filter((known) => known === given || known[0] === given);
  if (matches.length !== 1) throw wrong(what, `one of ${words.map(brief).join(", ")}`, value);
  return matches[0];
};

/** Checks an options object against `checks`. `cuaNames` maps the names of Codex's `cua` to ours. */
export function options(given, what, checks, cuaNames = {}) {
  if (given === undefined || given === null) return {};
  const known = Object.keys(checks);
  if (!isRecord(given)) throw wrong(`${what}'s options`, `an object, {${known.join(", ")}}`, given);
  const checked = {};
  for (const [key, value] of Object.entries(given)) {
    const name = Object.hasOwn(cuaNames, key) ? cuaNames[key] : key;
    if (!known.includes(name)) throw invalid(`${what} has no option ${brief(key)}.`, suggestion(key, known));
    if (value === undefined) continue;
    if (name in checked) throw invalid(`${what} got ${name} twice, once as ${key}.`, "Pass one.");
    checked[name] = checks[name](value, `${what}'s ${key}`);
  }
  return checked;
}

/**
 * A prototype with `methods`. A method refuses more arguments than it has parameters,
 * and any other name throws with the nearest.
 */
export function api(owner, methods) {
  const known = Object.keys(methods).filter((name) => !name.startsWith("_"));
  const prototype = Object.create(new Proxy({}, {
    get(base, name, receiver) {
      if (typeof name !== "string" || name in base || name === "then" || name === "toJSON") return base[name];
      throw invalid(`${owner}.${name} doesn't exist.`, suggestion(name, [...new Set([...Object.keys(receiver), ...known])]));
    },
  }));
  for (const [name, method] of Object.entries(methods)) {
    const value = function (...values) {
      if (method.length && values.slice(method.length).some((extra) => extra !== undefined)) {
        const cause = `${name} got ${values.length} arguments, more than it takes.`;
        return Promise.reject(invalid(cause, `See help("${name}").`));
      }
      return method.apply(this, values);
    };
    Object.defineProperty(prototype, name, { value: Object.defineProperty(value, "name", { value: name }) });
  }
  return prototype;
}
