// What the methods of an app handle share. Each checks its arguments and makes its request at once.
import { WeakMap } from "./builtins.js";
import { invalid, options } from "./checks.js";
import { ask } from "./host.js";
import { TARGET, target } from "./targets.js";

/** For each handle, the `{pid, window}` that it stands for. */
export const addresses = new WeakMap();

export function call(handle, request, stack) {
  const address = addresses.get(handle);
  if (!address) throw invalid("This method was called without its app.", "Call it as app.method(...).");
  return ask({ app: [address, request] }, stack);
}

/** The target of a method that has no options of its own. */
export const timedTarget = (value, given, what) =>
  target(value, `${what}'s target`, options(given, what, TARGET));
