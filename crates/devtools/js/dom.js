// The page as it is drawn: shadow trees in place of what they hide, and boxes.

/** The closed ones, which only the protocol can reach. */
const closedShadows = new WeakMap();
const shadowOf = (element) => element.shadowRoot ?? closedShadows.get(element);

function childrenOf(element) {
  const shadow = shadowOf(element);
  if (shadow) return shadow.childNodes;
  const assigned = element.localName === "slot" && element.assignedNodes?.();
  return assigned?.length ? assigned : element.childNodes;
}

function parentOf(node) {
  const parent = node.assignedSlot ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent;
}

function holds(outer, node) {
  while (node && node !== outer) node = parentOf(node);
  return Boolean(node);
}

const box = (left, top, right, bottom) => ({ left, top, right, bottom });
const widthOf = ({ left, right }) => right - left;
const heightOf = ({ top, bottom }) => bottom - top;
const viewport = () => box(0, 0, innerWidth, innerHeight);
const isTiny = (area) => widthOf(area) <= 2 || heightOf(area) <= 2;
const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function rangeOver(first, last = first) {
  const range = new Range();
  range.setStartBefore(first);
  range.setEndAfter(last);
  return range;
}

/** A wrapper may have no box of its own, and then it has that of its content. */
function boxOf(element) {
  const own = element.getBoundingClientRect();
  if ((own.width && own.height) || !element.firstChild) return own;
  return rangeOver(element.firstChild, element.lastChild).getBoundingClientRect();
}

/** The topmost element that takes the pointer there. */
function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit && shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
}
