// Accessible names, after https://www.w3.org/TR/accname-1.2/.

const NAMED_BY_CONTENT = new Set([...CELLS, ...CHECKABLE, ...words("button link heading menu_item tab tooltip tree_item")]);
const DEFAULT_LABELS = { submit: "Submit", reset: "Reset", file: "Choose File" };
const NO_TEXT = words("script style template noscript head");

const squeezed = (text) => text.replace(/[ \t\r\n\f]+/g, " ").trim();

function nameOf(element, role) {
  const isNamedByContent = NAMED_BY_CONTENT.has(role) || ariaRole(element) === "option";
  const name = squeezed(givenName(element, new Set([element]))) ||
    (isNamedByContent ? squeezed(contentOf(element, new Set([element]))) : "");
  if (name || role === "group") return name;
  return squeezed(element.getAttribute("title") || element.getAttribute("placeholder") || aria(element, "placeholder") || "");
}

/** What an author has attached to it, as opposed to what is in it. `passed` keeps it from going round. */
function givenName(element, passed, followsReferences = true) {
  const root = element.getRootNode();
  const references = followsReferences ? aria(element, "labelledby")?.split(/\s+/) ?? [] : [];
  const referred = references.map((id) => root.getElementById?.(id)).filter(Boolean);
  const parts = referred.map((part) => {
    return part === element ? aria(element, "label") ?? contentOf(element, passed) : textOf(part, passed, true);
  });
  return parts.join(" ").trim() || aria(element, "label")?.trim() || nativeName(element, passed);
}

function nativeName(element, passed) {
  // A form has its fields as properties, under any name.
  if (element.localName === "form") return "";
  const labels = Array.from(element.labels ?? [], (label) => textOf(label, passed, true)).join(" ").trim();
  const textOfChild = (tag) => {
    const child = element.querySelector(`:scope > ${tag}`);
    return child ? textOf(child, passed, true) : "";
  };
  switch (labels ? "" : element.localName) {
    case "img":
    case "area":
      return element.alt;
    case "input":
      if (element.type === "image") return element.alt;
      return INPUT_ROLES.get(element.type) === "button" && element.type !== "color"
        ? element.getAttribute("value") ?? DEFAULT_LABELS[element.type] ?? ""
        : "";
    case "option":
    case "optgroup":
      return element.label;
    case "fieldset":
      return textOfChild("legend");
    case "table":
      return textOfChild("caption");
    case "svg":
      return element.querySelector(":scope > title")?.textContent ?? "";
    default:
      return labels;
  }
}

/** What an element adds to the name of another. One that is referred to counts even if hidden. */
function textOf(element, passed, isReferred = false) {
  if (passed.has(element) || NO_TEXT.has(element.localName)) return "";
  passed.add(element);
  const style = getComputedStyle(element);
  const isHidden = style.display === "none" || style.visibility !== "visible" || isTrue(element, "hidden");
  if (isHidden) return isReferred ? aria(element, "label") ?? element.textContent : "";
  const role = roleOf(element);
  const isField = FIELDS.has(role) || role === "combo_box" || role === "slider";
  const text = isField
    ? valueOf(element, role) ?? ""
    : givenName(element, passed, !isReferred) || contentOf(element, passed) || element.getAttribute("title") || "";
  return style.display === "inline" && element.localName !== "br" && role !== "image" ? text : ` ${text} `;
}

function contentOf(element, passed) {
  const style = getComputedStyle(element);
  let text = generatedText(element, "::before");
  for (const child of childrenOf(element)) {
    if (child.nodeType === Node.TEXT_NODE) text += transformed(child.data, style);
    // A tree's item is not named after the items below it.
    else if (child.nodeType === Node.ELEMENT_NODE && !["group", "menu"].includes(ariaRole(child))) text += textOf(child, passed);
  }
  return text + generatedText(element, "::after");
}

function generatedText(element, pseudo) {
  const { content, display } = getComputedStyle(element, pseudo);
  if (content === "none" || display === "none" || content.includes("url(")) return "";
  const strings = content.split(" / ").at(-1).match(/"(?:[^"\\]|\\.)*"/g) ?? [];
  return strings.map((quoted) => quoted.slice(1, -1).replace(/\\a ?/g, " ").replace(/\\(.)/g, "$1")).join("");
}

function transformed(text, { textTransform }) {
  if (textTransform === "uppercase") return text.toUpperCase();
  if (textTransform === "lowercase") return text.toLowerCase();
  return textTransform === "capitalize" ? text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (it) => it.toUpperCase()) : text;
}
