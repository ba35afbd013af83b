// One frame's agent. It lives in a world of its own, so the page can neither see nor change it. The other
// files of this folder take the place of PARTS.
(channel, firstId) => {
  "use strict";
  globalThis.ending?.abort();
  const ending = (globalThis.ending = new AbortController());
  const listen = (target, type, listener) =>
    target.addEventListener(type, listener, { capture: true, passive: true, signal: ending.signal });

  PARTS;

  const hasFocus = () => document.hasFocus();
  return {
    read, elementToInspect, adoptShadow, boxes, inset, viewSize, coverAt, text, textLength, number, urls, textRuns, table,
    gridPlaces, reach, lines, drawnText, scrollBy, scrollBack,
    choose, press, focus, hasFocus, scrollIntoView, pick, beginEntry, pasteInto, commitsOnLeave, isForSearch, select, awaitRelease, pending, changesInFrame,
  };
}
