// Results, from the tuples that the session sends to the plain data that scripts get.
import { Object, WeakSet } from "./builtins.js";

/** Those that the session gave, which are printed without their empty fields. */
export const elements = new WeakSet();

export function element([index, role, name, value, id, states, box, actions, url]) {
  const frame = box && { x: box[0], y: box[1], width: box[2], height: box[3] };
  const made = { index, role, name, value, ...(id && { id }), ...(url && { url }), states, frame, actions };
  elements.add(made);
  return made;
}

export const windowInfo = ([id, index, title, active, dialog, modal, width, height]) =>
  ({ id, index, title, active, dialog, modal, width, height });

export const table = ([rows, total]) => Object.defineProperty(rows, "total", { value: total });

/** `displayName` and `isRunning` are the names that Codex's `cua` uses. */
export const withCuaNames = (app) =>
  Object.defineProperties(app, { displayName: { value: app.name }, isRunning: { value: app.pid !== null } });
