// The methods for an app that is being built: its output, its restart, its size and what it copied.
import { Object } from "./builtins.js";
import { flag, integer, options } from "./checks.js";
import { addresses, call } from "./handle.js";

const side = integer(1, 16_384);

export const processes = {
  async logs(given) {
    return call(this, { logs: options(given, "logs", { errors: flag }).errors ?? false });
  },
  async requests(given) {
    options(given, "requests", {});
    return call(this, "requests");
  },
  async restart(given) {
    const { id, pid, handle } = call(this, { restart: options(given, "restart", { emit: flag }).emit ?? true });
    addresses.set(Object.assign(this, { id, pid }), { pid: handle ?? pid });
  },
  async quit(given) {
    call(this, options(given, "quit", { force: flag }).force ? "kill" : { act: ["quit", false] });
  },
  async resize(width, height) {
    call(this, { resize: [side(width, "resize's width"), side(height, "resize's height")] });
  },
  async getClipboard(given) {
    options(given, "getClipboard", {});
    return call(this, "clipboard");
  },
};
