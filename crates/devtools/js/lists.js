// Long lists, and what sets one item of a list apart.

/** Of a list this long, an item that is out of view is read again only when it changes. */
const LONG_LIST = 60;
/** Of one this long, it isn't read until it is sought, or comes near the view. */
const HUGE_LIST = 500;
const NEAR_VIEW = 20;

/** For an item of a long list: its records when it was last out of view, and what its controls held then. */
const items = new WeakMap();
const controlsIn = (item) => Array.from(item.querySelectorAll("input, select, textarea"));
const contentsOf = (controls) => controls.map((it) => `${it.checked}${it.indeterminate}${it.value}`).join("\0");

const COMPARED_TEXTS = 6;

/** Whether each of an item's first texts is bold, by the kind of element that it is in. The very first is compared with any other first. */
function weightsOf(record) {
  if (record.weights) return record.weights;
  const weights = new Map();
  for (const pending = [record]; pending.length && weights.size < COMPARED_TEXTS;) {
    const { node, parts, source, states, isBold } = pending.pop();
    // What sets a part apart says nothing of the whole.
    if (node !== record.node && states.some((it) => it === "SELECTED" || it === "BOLD")) continue;
    pending.push(...parts.toReversed());
    if (node.role !== "text" || !/\p{L}/u.test(node.name)) continue;
    const kind = weights.size ? source.parentElement?.classList[0] : "";
    if (kind !== undefined && !weights.has(kind)) weights.set(kind, isBold);
  }
  return (record.weights = weights);
}

/** Marks the items that have a text in bold which others above or below them have plain, as unread mail has. */
function markBoldItems(spans, out) {
  if (spans.length < 2) return;
  const isItem = ({ start, end }) => end - start === 1 &&
    (["row", "list_item", "link"].includes(out[start].node.role) || out[start].states.includes("CLICKABLE"));
  const kindOf = ({ element }) => `${element.localName} ${element.classList[0]?.replace(/^(un)?read$/, "") ?? ""}`;
  for (const items of Map.groupBy(spans.filter(isItem), kindOf).values()) {
    if (items.length < 2) continue;
    const plain = new Set(items.flatMap(({ start }) => Array.from(weightsOf(out[start])).filter((it) => !it[1]).map((it) => it[0])));
    const isColumn = () => items[0].element.getBoundingClientRect().bottom <= items[1].element.getBoundingClientRect().top + 1;
    for (const { start } of items) {
      const record = out[start];
      const isBold = !record.states.includes("SELECTED") && Array.from(weightsOf(record)).some(([kind, is]) => is && plain.has(kind)) && isColumn();
      const states = record.states.filter((it) => it !== "BOLD").concat(isBold ? ["BOLD"] : []);
      if (isBold !== record.states.includes("BOLD")) out[start] = { ...record, states, json: undefined };
    }
  }
}

const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
const TEXT_ATTRIBUTES = ["aria-label", "title", "alt", "placeholder", "id", "data-testid"];
/** Until the item changes. */
const searchTexts = new WeakMap();

function searchText(item) {
  if (!searchTexts.has(item)) {
    const parts = [item, ...item.querySelectorAll(`input, textarea, ${TEXT_ATTRIBUTES.map((it) => `[${it}]`)}`)];
    const more = parts.flatMap((part) => [roleOf(part) === "password_field" ? "" : part.value, ...TEXT_ATTRIBUTES.map((it) => part.getAttribute(it))]);
    searchTexts.set(item, letters(item.textContent + more.join("")));
  }
  return searchTexts.get(item);
}

/** The items that a query with all of these texts may match. With no text, that is each of them. */
function soughtAmong(elements, sought) {
  if (!sought) return new Set();
  const texts = sought.map(letters).filter(Boolean);
  const matches = texts.map((text) => elements.filter((item) => searchText(item).includes(text))).filter((it) => it.length);
  return new Set(texts.length ? matches.sort((a, b) => a.length - b.length)[0] : elements);
}
