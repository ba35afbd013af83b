// What is asked of one element beyond its node.

/** Null if its text is that of its children. */
function text(id) {
  const { source, node } = recordOf(id) ?? {};
  if (!source || node.role === "password_field") return null;
  if (source.nodeType === Node.TEXT_NODE) return node.name.toWellFormed();
  const element = source === document ? document.body : source;
  const hasUnread = last.hasUnread && Array.from(records.values()).some((it) => it.node.unread_children && holds(source, it.source));
  if (hasUnread) return element.innerText.toWellFormed();
  return isTextInput(element) || (source !== document && isEditingHost(element)) ? valueOf(element, node.role).toWellFormed() : null;
}

const textLength = (id) => recordOf(id)?.source.value?.length ?? null;

function number(id) {
  const element = recordOf(id)?.source;
  const [value, maximum] = [aria(element, "valuenow") ?? element.value, aria(element, "valuemax") ?? element.max].map(parseFloat);
  return Number.isFinite(maximum) ? [value || 0, maximum] : null;
}

const urls = (nodes) => nodes.map(recordOf).map((it) => (it?.source === document ? location.href : it?.source.href) || null)
  .map((url) => url?.baseVal ?? url);

/** Each node's own text, cut where its style changes. */
function textRuns(nodes) {
  return nodes.map(recordOf).map((record) => {
    if (!record) return [];
    const { source, node } = record;
    if (!isEditingHost(source)) return [{ text: node.value ?? node.name ?? "", ...styleAt(source) }];
    const runs = [];
    for (const text of textsIn(source)) runs.push({ text: text.data, ...styleAt(text) });
    return runs;
  });
}

function* textsIn(element) {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) yield texts.currentNode;
}

function styleAt(node) {
  const element = node instanceof Element ? node : node.parentElement ?? document.documentElement;
  const { fontWeight, fontStyle, textAlign, webkitTextDecorationsInEffect: lines = "" } = getComputedStyle(element);
  const heading = element.closest("h1, h2, h3, h4, h5, h6, [role=heading]");
  return {
    bold: fontWeight >= 600, italic: fontStyle !== "normal", underline: lines.includes("underline"),
    strikethrough: lines.includes("line-through"), alignment: textAlign.replace("-webkit-", ""),
    heading: heading && (Number(aria(heading, "level") ?? heading.localName[1]) || 2),
  };
}

const [ROWS, TABLES] = ["tr, [role=row]", "table, [role=table], [role=grid], [role=treegrid]"];
const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
const rowsOf = (table) => Array.from(table.querySelectorAll(ROWS)).filter((row) => row.parentElement.closest(TABLES) === table);

/** As `table` counts them. */
function rowsBefore(row) {
  const table = row.parentElement?.closest(TABLES);
  const rows = table ? document.createTreeWalker(table, NodeFilter.SHOW_ELEMENT) : null;
  let count = 0;
  while (rows?.nextNode() && rows.currentNode !== row) {
    const other = rows.currentNode;
    count += other.matches(ROWS) && other.parentElement.closest(TABLES) === table && isShown(other);
  }
  return count;
}

const cellText = (cell) => Array.from(cell.querySelectorAll("input, select, textarea"), (it) => valueOf(it, roleOf(it)))
  .filter(Boolean).join("\n") || cell.innerText.trim() || nameOf(cell, "cell");

/** Of a table, or of a list that is too long to be read whole. A cell that spans others stands in the first. */
function table(id, from, count) {
  const { source, node, parts } = recordOf(id) ?? {};
  if (!source || (node.role !== "table" && !node.unread_children)) return null;
  const shown = (node.role === "table" ? rowsOf(source) : Array.from(source.children)).filter(isShown);
  const isPlain = source.localName === "table" || node.unread_children;
  if (!isPlain || (!shown.length && parts.length)) return null;
  // A single row is asked for in order to act on it.
  if (count === 1 && shown[from] && !items.has(shown[from])) (items.set(shown[from], {}), outdate());
  /** For each column, how many more rows a cell from above takes. */
  const taken = [];
  const hasSpans = source.querySelector("[rowspan], [aria-rowspan]");
  const rows = shown.slice(hasSpans ? 0 : from, from + count).map((row) => {
    if (node.role !== "table") return row.innerText.split("\n").filter((line) => line.trim());
    const texts = [];
    const passTaken = () => {
      while (taken[texts.length] > 0) taken[texts.push("") - 1]--;
    };
    for (const cell of Array.from(row.children).filter((it) => it.checkVisibility())) {
      passTaken();
      const [across, down] = ["colspan", "rowspan"].map((it) => Number(cell.getAttribute(it) ?? aria(cell, it)) || 1);
      for (let step = 0; step < Math.min(across, 1000); step++) taken[texts.push(step ? "" : cellText(cell)) - 1] = down - 1;
    }
    passTaken();
    return texts;
  });
  return { rows: rows.slice(hasSpans ? from : 0).map((row) => row.map((it) => it.toWellFormed())), total_rows: shown.length };
}
