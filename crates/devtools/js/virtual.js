// Lists and editors that draw only what is near their view.

/** Where each view was before `scrollBy` first moved it. */
const scrolledFrom = new Map();

function scrollBy(id, widths, heights) {
  const record = recordOf(id);
  if (!record) return "it is gone";
  const area = areaOf(record);
  let [left, top] = [widths * Math.round(widthOf(area)), heights * Math.round(heightOf(area))].map(Math.round);
  for (let view = parentOf(record.source); view instanceof Element; view = parentOf(view)) {
    if (!scrolledFrom.has(view)) scrolledFrom.set(view, { left: view.scrollLeft, top: view.scrollTop });
    const { overflowX, overflowY } = getComputedStyle(view);
    const scrolls = (overflow) => view === document.scrollingElement || /auto|scroll/.test(overflow);
    const across = scrolls(overflowX) && view.scrollWidth > view.clientWidth ? left : 0;
    const down = scrolls(overflowY) && view.scrollHeight > view.clientHeight + 1 ? top : 0;
    if (across || down) view.scrollBy({ left: across, top: down, behavior: "instant" });
    [left, top] = [left - across, top - down];
  }
  outdate();
  return null;
}

function scrollBack() {
  for (const [view, place] of scrolledFrom) view.scrollTo({ ...place, behavior: "instant" });
  scrolledFrom.clear();
  outdate();
  return null;
}

/** How far the row's parent reaches above and below the holder, in heights of the holder. */
function reach(holderId, rowId) {
  const [holder, parent] = [recordOf(holderId), recordOf(rowId)?.source.parentElement];
  if (!holder || !parent) return null;
  const [outer, top] = [areaOf(holder), parent.getBoundingClientRect().top - parent.scrollTop];
  const height = parent.scrollHeight * (parent.getBoundingClientRect().height / parent.offsetHeight);
  const beyond = [outer.top - top, top + height - outer.bottom].map((it) => it / Math.round(heightOf(outer)));
  return beyond.every(Number.isFinite) ? beyond : null;
}

/** Of an editor that is made of lines: each with its top and bottom, in heights of the editor. */
function lines(id) {
  const editor = recordOf(id)?.source;
  if (!editor?.isContentEditable || !Array.from(editor.childNodes).every((it) => it.localName === "div")) return [];
  const { top, height } = editor.getBoundingClientRect();
  // An empty line has a line break in it. What stands for the missing ones has nothing.
  return Array.from(editor.children).filter((line) => height && line.firstChild && line.checkVisibility()).map((line) => {
    const area = line.getBoundingClientRect();
    return [editedText(line).toWellFormed(), [(area.top - top) / height, (area.bottom - top) / height]];
  });
}

/** Of an editor that takes its keys in a speck of a field. With whether that is all of it. */
function drawnText(id) {
  const { source, drawing, node } = recordOf(id) ?? {};
  if (node?.role !== "text_area") return null;
  const copied = source.closest(".monaco-editor") && copiedFromMonaco(source);
  if (typeof copied === "string") return [copied.toWellFormed(), true];
  if (!drawing) return null;
  const overflows = [drawing, ...drawing.querySelectorAll("*")].some((it) => it !== source && it.scrollHeight > drawing.clientHeight + 2);
  return [drawing.innerText.replace(/\n$/, "").toWellFormed(), !overflows];
}

/** It draws tabs as spaces and wraps lines, so only a copy is true. These events reach no clipboard. */
function copiedFromMonaco(field) {
  const [focused, clipboardData] = [focusedElement(), new DataTransfer()];
  const modifier = navigator.platform.startsWith("Mac") ? "metaKey" : "ctrlKey";
  const isIgnored = (key) => field.dispatchEvent(new KeyboardEvent("keydown", {
    key, code: `Key${key.toUpperCase()}`, keyCode: key.toUpperCase().charCodeAt(0), [modifier]: true, bubbles: true, cancelable: true,
  }));
  field.focus({ preventScroll: true });
  const isSelected = !isIgnored("a");
  if (isSelected) {
    field.dispatchEvent(new ClipboardEvent("copy", { bubbles: true, cancelable: true, clipboardData }));
    // That takes the selection back to what it was.
    isIgnored("u");
  }
  if (focused !== field) (field.blur(), focused?.focus({ preventScroll: true }));
  return isSelected && clipboardData.types.includes("text/plain") ? clipboardData.getData("text/plain") : null;
}
