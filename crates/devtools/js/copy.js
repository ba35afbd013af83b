// The helper's copy of this frame: which nodes it has, and what has changed since.

/** Even ids are those of the page's nodes. The next odd one is for a part that has no node, such as a list's number. */
const ids = new WeakMap();
let nextId = firstId;

function idOf(source) {
  if (!ids.has(source)) ids.set(source, (nextId += 2));
  return ids.get(source);
}

/** A style may change with no sign, as by a rule that a script inserts. */
const COPY_LASTS_MS = 1000;
const noChanges = () => ({ touched: new Set(), restyled: new Set(), isAllRestyled: false });

let changes = noChanges();
let isOutdated = true;
let mutations = 0;
let last = { time: 0, controls: [], contents: "", sought: "" };
/** By id, as the helper has them. */
let records = new Map();

function outdate() {
  if (!isOutdated) globalThis.changed?.("");
  isOutdated = true;
}

function touch(node) {
  for (; node && !changes.touched.has(node); node = parentOf(node)) {
    changes.touched.add(node);
    searchTexts.delete(node);
  }
  outdate();
}

function noteMutations(list) {
  for (const { type, target } of list) {
    touch(target);
    if (type === "attributes") changes.restyled.add(target);
    changes.isAllRestyled ||= target.localName === "style" || target === document.head;
  }
  mutations += list.length;
}

const observer = new MutationObserver(noteMutations);
const observed = new WeakSet();
ending.signal.onabort = () => observer.disconnect();

function observe(root) {
  if (observed.has(root)) return;
  observed.add(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const type of ["input", "change", "focusin", "focusout", "toggle"]) listen(root, type, (event) => touch(event.composedPath()[0]));
  for (const type of "scroll load pointerover pointerup keyup transitionend animationend readystatechange visibilitychange".split(" ")) {
    listen(root, type, outdate);
  }
}

observe(document);
for (const type of ["focus", "blur", "hashchange", "popstate"]) listen(window, type, outdate);
listen(window, "resize", () => ((changes.isAllRestyled = true), outdate()));

/** The nodes that differ from the helper's, as JSON. `sought` has the texts of a query, if this is for one. */
function read(sought, isRedrawn) {
  noteMutations(observer.takeRecords());
  const view = { width: innerWidth, height: innerHeight, isVisible: !document.hidden, isPage: /html|xml/.test(document.contentType) && !hasPlugin() };
  const isSought = !sought || JSON.stringify(sought) === last.sought || !last.hasUnread;
  const isSame = !isOutdated && !isRedrawn && isSought && performance.now() - last.time < COPY_LASTS_MS && contentsOf(last.controls) === last.contents;
  if (isSame) return JSON.stringify({ ...view, hasUnread: last.hasUnread });
  const walk = new Walk(changes, sought);
  [changes, isOutdated] = [noChanges(), false];
  const [before, changed, icons, frames, shadows] = [records, [], [], [], []];
  let hasUnread = false;
  records = new Map();
  for (const pending = [walk.page()]; pending.length;) {
    const record = pending.pop();
    const { node, parts } = record;
    record.json ??= JSON.stringify({ ...node, states: record.states.join("|"), children: parts.map((it) => it.node.id) });
    const was = before.get(node.id);
    if (was !== record && (was?.json !== record.json || String(was.icons) !== String(record.icons))) {
      changed.push(record.json);
      if (record.icons) icons.push([node.id, record.icons]);
    }
    records.set(node.id, record);
    if (record.holdsFrame) frames.push(node.id);
    if (record.mayHideShadow && !askedForShadow.has(record.source)) shadows.push(node.id);
    hasUnread ||= Boolean(node.unread_children);
    for (const part of parts) pending.push(part);
  }
  last = { time: performance.now(), controls: walk.controls, contents: contentsOf(walk.controls), sought: JSON.stringify(sought), hasUnread, overlay: walk.overlay };
  const removed = Array.from(before.keys()).filter((id) => !records.has(id));
  const update = JSON.stringify({ root: idOf(document), removed, icons, frames, shadows, changed: 0 }).replace(/0}$/, () => `[${changed}]}`);
  // Half of a character would be no JSON to the helper.
  return `${JSON.stringify({ ...view, hasUnread }).slice(0, -1)},"update":${update}}`.replace(/(?<!\\)((?:\\\\)*)\\ud[89a-f][0-9a-f]{2}/g, "$1\ufffd");
}

/** The browser's viewer for a PDF is none of the page's. */
const hasPlugin = () => document.body?.firstElementChild?.matches("embed[type='application/pdf']") ?? false;

function recordOf(id) {
  const record = records.get(id);
  return record?.source.isConnected ? record : undefined;
}

function elementToInspect(id) {
  const { source } = records.get(id);
  askedForShadow.add(source);
  return source;
}

function adoptShadow(shadow) {
  closedShadows.set(shadow.host, shadow);
  touch(shadow.host);
}
