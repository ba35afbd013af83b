// Targets and queries, from the shapes that scripts write to the one that the session takes.
import { Array, Math, Number, Object, RegExp } from "./builtins.js";
import { flag, integer, invalid, isRecord, milliseconds, options, text, wrong } from "./checks.js";

const isIndex = (value) => Number.isSafeInteger(value) && value >= 0;
const isPixel = (value) => typeof value === "number" && Math.abs(value) < 2 ** 31 - 1;
const isElement = (value) => isRecord(value) && isIndex(value.index) && ("states" in value || Object.keys(value).length === 1);

export function pattern(value, what) {
  if (value instanceof RegExp) return { source: text(value.source, what), flags: value.flags };
  if (typeof value !== "string" && typeof value !== "number") throw wrong(what, "a string or a RegExp", value);
  return text(value, what);
}

function index(value, what) {
  if (isElement(value)) return value.index;
  if (!isIndex(value)) throw wrong(what, "an element or its index", value);
  return value;
}

const QUERY = {
  role: pattern,
  name: pattern,
  value: pattern,
  id: pattern,
  within: (value, what) => (typeof value === "number" || isElement(value) ? index(value, what) : query(value, what)),
  nth: integer(-1e9),
  exact: flag,
};

/** A query, with any of the `extra` options that were written inside it. A bare text is a name. */
export function query(value, what, extra = {}) {
  if (typeof value === "string" || value instanceof RegExp) return { name: pattern(value, what) };
  if (!isRecord(value)) throw wrong(what, 'a query, such as {role: "button", name: "OK"}', value);
  return options(value, "A query", { ...QUERY, ...extra });
}

/** The options of a call that bear on a target that is a query. */
export const TARGET = { timeout: milliseconds, exact: flag };

export function target(value, what, { timeout, exact } = {}) {
  if (typeof value === "number" || isElement(value)) return { index: index(value, what) };
  const keys = isRecord(value) ? Object.keys(value).sort().join() : "";
  if (keys === "height,width,x,y") return target([value.x + value.width / 2, value.y + value.height / 2], what);
  if (keys === "x,y") return target([value.x, value.y], what);
  if (Array.isArray(value) && value.length === 2 && value.every(isPixel)) {
    return { point: { x: Math.round(value[0]), y: Math.round(value[1]) } };
  }
  if (typeof value === "string" && /^\d+$/.test(value)) {
    throw invalid(`${what} "${value}" could be an index or a name.`, `Pass ${value} or {name: "${value}"}.`);
  }
  if (Array.isArray(value) && isElement(value[0])) {
    throw invalid(`${what} is a list of ${value.length} elements.`, "Pass one of them, such as list[0].");
  }
  if (!keys && typeof value !== "string" && !(value instanceof RegExp)) {
    throw wrong(what, "an index, [x, y], an element or a query such as {role, name}", value);
  }
  const { timeout: own, ...rest } = query(value, what, { timeout: milliseconds });
  return { query: { query: { exact, ...rest }, timeout: own ?? timeout } };
}

export function region(value, what) {
  const sides = isRecord(value) ? [value.x, value.y, value.width, value.height] : value;
  if (isElement(value) && value.frame) return region(value.frame, what);
  if (!Array.isArray(sides) || sides.length !== 4 || !sides.every(isPixel)) {
    throw wrong(what, "[x, y, width, height] or an element's frame", value);
  }
  const [x, y, width, height] = sides.map(Math.round);
  return { x, y, width, height };
}
