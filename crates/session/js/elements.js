// Results, from the tuples that the session sends to the plain data that scripts get.
import { Object } from "./builtins.js";

export function element([index, role, name, value, id, states, box, actions, url]) {
  const frame = box && { x: box[0], y: box[1], width: box[2], height: box[3] };
  return { index, role, name, value, ...(id && { id }), ...(url && { url }), states, frame, actions };
}

export const windowInfo = ([id, index, title, active, dialog, modal, width, height]) =>
  ({ id, index, title, active, dialog, modal, width, height });

export const table = ([rows, total]) => Object.defineProperty(rows, "total", { value: total });

/** `displayName` and `isRunning` are the names that Codex's `cua` uses. */
export const withCuaNames = (app) =>
  Object.defineProperties(app, { displayName: { value: app.name }, isRunning: { value: app.pid !== null } });
