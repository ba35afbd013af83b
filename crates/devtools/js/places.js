// Where things are, and what the pointer would reach.

function areaOf({ source, lastSource, drawing, node }) {
  if (source === document) return viewport();
  if (lastSource) return rangeOver(source, lastSource).getBoundingClientRect();
  return node.role === "menu" && source.localName === "select" ? box(0, 0, 0, 0) : boxOf(drawing ?? source);
}

/** For each node, `[left, top, right, bottom]` or null. */
function boxes(nodes) {
  return nodes.map(recordOf).map((record) => {
    const area = record && areaOf(record);
    return area && widthOf(area) > 0 && heightOf(area) > 0 ? [area.left, area.top, area.right, area.bottom] : null;
  });
}

/** Where the content of a frame starts, and how much it is scaled. */
function inset(id) {
  const frame = recordOf(id)?.source;
  if (!frame) return null;
  const [{ left, top, width }, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  const scale = width / frame.offsetWidth || 1;
  const [x, y] = [frame.clientLeft + parseFloat(style.paddingLeft), frame.clientTop + parseFloat(style.paddingTop)];
  return { x: left + x * scale, y: top + y * scale, scale };
}

/** The height or width of the nearest view that scrolls that way, in those of the node. */
function viewSize(id, isVertical) {
  const record = recordOf(id);
  const [sizeOf, side, way] = isVertical ? [heightOf, "Height", "overflowY"] : [widthOf, "Width", "overflowX"];
  const scrolls = (it) => it instanceof Element && it[`scroll${side}`] > it[`client${side}`] + 1 && /auto|scroll/.test(getComputedStyle(it)[way]);
  let view = record?.source;
  while (view && !scrolls(view)) view = parentOf(view);
  // With none, the page may scroll a part by a script of its own.
  return view ? Math.min(view[`client${side}`], sizeOf(viewport())) / sizeOf(areaOf(record)) : null;
}

/** Null if a click there is one on that node. Else what it would be on. */
function coverAt(id, x, y) {
  const [record, hit] = [recordOf(id), elementAt(x, y)];
  if (!record || !hit) return { isAround: true };
  const { source, drawing } = record;
  const element = drawing ?? (source.nodeType === Node.TEXT_NODE ? parentOf(source) : source);
  if (source === document || holds(element, hit) || Array.from(source.labels ?? []).some((label) => holds(label, hit))) return null;
  // What lets the pointer through, as a button's text may, is clicked with what lies right under it.
  const isSeeThrough = getComputedStyle(element).pointerEvents === "none" && !CONTROLS.has(record.node.role);
  const around = CONTROLS.has(roleOf(hit)) || isSeeThrough || isDrawingOf(element, hit);
  if ((holds(hit, element) || isDrawingOf(element, hit)) && around && hit !== document.documentElement) return null;
  if (isSeeThrough && hit.labels && Array.from(hit.labels).some((label) => holds(label, element))) return null;
  return { isAround: holds(hit, element), ...describeCover(hit, element) };
}

/** A page lays its own drawing over a control that it has made clear, or a clear control over its drawing. */
function isDrawingOf(element, hit) {
  const isClear = (it) => getComputedStyle(it).opacity === "0" || isClippedAway(getComputedStyle(it));
  const holder = element.parentElement;
  const isSmall = holder && holder.offsetWidth <= 80 && holder.offsetHeight <= 48;
  return Boolean(isSmall) && holds(holder, hit) && (isClear(element) || isClear(hit));
}

/** The outermost part of the cover that is not around the target too, by its role, or else by its text or class. */
function describeCover(hit, target) {
  const path = [];
  for (let part = hit; part instanceof Element && !holds(part, target); part = parentOf(part)) path.push(part);
  const known = path.map((part) => records.get(ids.get(part))).find((it) => it?.node.name && it.node.role !== "group");
  if (known) return { role: known.node.role, name: known.node.name };
  const dialog = path.map((part) => part.querySelector("dialog[open], [role*=dialog], [role=menu], [role=listbox]")).find(Boolean);
  const role = dialog ? roleOf(dialog) : "group";
  const text = (dialog && nameOf(dialog, role)) || (dialog ? [dialog] : path).map((part) => squeezed(part.innerText ?? "")).find(Boolean);
  const selector = hit.localName + (hit.id ? `#${hit.id}` : hit.classList[0] ? `.${hit.classList[0]}` : "");
  return { role, name: (text ? Array.from(text).slice(0, 60).join("") : `<${selector}>`).toWellFormed() };
}
