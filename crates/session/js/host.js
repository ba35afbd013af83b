// The one way out of the engine.
import { Error, JSON, Object, Set } from "./builtins.js";

const op = globalThis.Deno.core.ops.op_glovebox;

/** An error of glovebox's own. `kind` is an ErrorKind of the protocol. */
export class GloveboxError extends Error {
  constructor(kind, cause, hint = "") {
    super(`${cause} ${hint}`.trimEnd());
    Object.defineProperty(this, "kind", { value: kind });
  }
}

/** Values that this call has already shown, and that need not end its output again. */
export const printed = new Set();

/** What a read has printed by itself, and so the first `console.log` of it need not. */
export const emitted = new Set();

export function shown(value, emit) {
  if (emit !== false) [printed, emitted].forEach((values) => values.add(value));
  return value;
}

/** The text without the reads that it quotes whole, which are already in the output. */
export function unrepeated(text) {
  for (const read of emitted) {
    if (typeof read !== "string" || !read.includes("\n")) continue;
    for (const form of [read, JSON.stringify(read).slice(1, -1)]) text = text.replaceAll(form, "(as printed above)");
  }
  return text;
}

export const here = () => new Error().stack;

/** Blocks until the session has answered. `stack` names the script's line if the call is stopped. */
export function ask(request, stack = here()) {
  const answer = op(JSON.stringify(request), stack);
  // The script is being halted: spin until the engine's interrupt, which nothing can catch.
  while (!answer);
  const { Ok, Err } = JSON.parse(answer);
  if (Err) throw Object.assign(new GloveboxError(Err.kind, Err.cause, Err.hint), { stack });
  return Ok ?? undefined;
}

export function print(text) {
  ask({ print: text.toWellFormed() }, "");
}
