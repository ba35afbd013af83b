// Values as text, in few tokens.
import {
  Array, ArrayBuffer, Date, Error, JSON, Map, Object, Promise, RegExp, Set, String, Uint8Array,
} from "./builtins.js";
import { elements } from "./elements.js";

const LINE_WIDTH = 120;
const DEPTH = 12;

/** A string as it is; anything else as a literal, with one entry a line if it is long. */
export const format = (value) => (typeof value === "string" ? value : literal(value, []));

/** A short literal, for an error message. */
export function brief(value) {
  const text = literal(value, []).replaceAll("\n", "");
  return text.length > 60 ? `${text.slice(0, 57).toWellFormed()}...` : text;
}

const withoutBlanks = (element) => Object.fromEntries(Object.entries(element).filter(([, it]) => it !== null && it?.length !== 0));

function literal(value, parents) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[function ${value.name}]`;
  if (typeof value !== "object" || value === null) return String(value);
  if (parents.includes(value)) return "[circular]";
  if (parents.length > DEPTH) return "[nested deeper]";
  if (value instanceof Error || value instanceof RegExp) return String(value);
  if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
  if (value instanceof Promise) return "[Promise: await it]";
  if (ArrayBuffer.isView(value)) return `${value.constructor.name}(${value.byteLength} bytes)`;

  if (elements.has(value)) value = withoutBlanks(value);

  const inner = (entry) => literal(entry, [...parents, value]);
  const list = (open, entries, close) => {
    const line = entries.join(", ");
    const flat = parents.length > 0 || line.length <= LINE_WIDTH || line.length < entries.length * 40;
    return open + (flat ? line : entries.join(",\n")) + close;
  };
  if (Array.isArray(value)) return list("[", Array.from(value, inner), "]");
  if (value instanceof Set) return list("Set {", Array.from(value, inner), "}");
  if (value instanceof Map) {
    return list("Map {", Array.from(value, (entry) => entry.map(inner).join(" => ")), "}");
  }
  const key = (name) => (/^[\w$]+$/.test(name) ? name : JSON.stringify(name));
  return list("{", Object.entries(value).map(([name, entry]) => `${key(name)}: ${inner(entry)}`), "}");
}

/** What `console.log` prints, with the `%s` placeholders of its first argument filled in. */
export function formatAll(values) {
  const rest = values.slice(1);
  const fill = (mark) => (mark === "%%" ? "%" : rest.length ? format(rest.shift()) : mark);
  const template = typeof values[0] === "string" && rest.length;
  const first = template ? [values[0].replace(/%[sdifoOj%]/g, fill)] : values.slice(0, 1);
  return [...first, ...rest].map(format).join(" ");
}

/** The value as JSON, or undefined if it has none. */
export function toJson(value) {
  const plain = (_, entry) => {
    if (typeof entry === "bigint") return String(entry);
    if (typeof entry === "string") return entry.toWellFormed();
    if (entry instanceof Uint8Array) return entry.toBase64();
    if (entry instanceof Map) return Object.fromEntries(entry);
    return entry instanceof Set ? [...entry] : entry;
  };
  try {
    return JSON.stringify(value, plain);
  } catch {
    return undefined;
  }
}
