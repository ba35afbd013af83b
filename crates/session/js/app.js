// App handles, and their windows.
import { actions } from "./actions.js";
import { Object, RegExp } from "./builtins.js";
import { api, integer, options } from "./checks.js";
import { windowInfo, withCuaNames } from "./elements.js";
import { brief } from "./format.js";
import { addresses, call } from "./handle.js";
import { processes } from "./processes.js";
import { reads } from "./reads.js";
import { recorded } from "./steps.js";

/** The windows that a number, a title or an entry of `windows()` may mean. */
function meant(windows, which) {
  if (which instanceof RegExp) return windows.filter(({ title }) => title.search(which) >= 0);
  if (typeof which !== "string") {
    const position = integer(0)(which?.index ?? which, "window's number");
    return windows.filter(({ index }) => index === position);
  }
  const exact = windows.filter(({ title }) => title === which);
  return exact.length ? exact : windows.filter(({ title }) => title.toLowerCase().includes(which.toLowerCase()));
}

const { waitFor, findText } = reads;
const { restart, quit, resize } = processes;

const methods = {
  ...reads,
  ...processes,
  ...recorded({ ...actions, waitFor, findText, restart, quit, resize }),
  async windows(given) {
    options(given, "windows", {});
    return call(this, "windows").map(windowInfo).map(({ id, ...window }) => window);
  },
  // Not async, so that `app.window(1).click(...)` works as well as awaiting it.
  window(which) {
    const matches = meant(call(this, "windows").map(windowInfo), which);
    if (matches.length !== 1) call(this, { noSuchWindow: [brief(which), matches.length] });
    return appHandle(this, matches[0].id, addresses.get(this).pid);
  },
};

const App = api("app", methods);

/** `window` pins the handle to one window. `key` is what the helper knows the app by. */
export function appHandle({ name, id, pid }, window, key) {
  const handle = Object.assign(Object.create(App), { name, id, pid });
  addresses.set(handle, { pid: key ?? pid, window });
  return withCuaNames(handle);
}
