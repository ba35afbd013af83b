// A script's top-level names are globals, so `const Map = ...` would break whatever used the global.
export const {
  Array, ArrayBuffer, Date, Error, JSON, Map, Math, Number, Object, Promise, Proxy, RegExp, Set,
  String, Symbol, Uint8Array, WeakMap, WeakSet, performance,
} = globalThis;
