// An element's role and states, in glovebox's words and as the browser's accessibility has them.

const byWord = (table) =>
  new Map(Object.entries(table).flatMap(([role, words]) => words.split(" ").map((word) => [word, role])));

const ARIA_ROLES = byWord({
  alert: "alert", button: "button", cell: "cell gridcell", check_box: "checkbox", column_header: "columnheader",
  combo_box: "combobox", dialog: "dialog alertdialog", form: "form", heading: "heading", image: "img image",
  link: "link", list: "list listbox directory", list_item: "listitem option", menu: "menu", menu_bar: "menubar",
  menu_item: "menuitem menuitemcheckbox menuitemradio", paragraph: "paragraph", progress_bar: "progressbar meter",
  radio_button: "radio", row: "row", row_header: "rowheader", scroll_bar: "scrollbar", separator: "separator",
  slider: "slider", spin_button: "spinbutton", status_bar: "status", switch: "switch", tab: "tab",
  tab_list: "tablist", table: "table grid treegrid", text_field: "textbox searchbox", toolbar: "toolbar",
  tooltip: "tooltip", tree: "tree", tree_item: "treeitem",
  group: "group radiogroup region tabpanel navigation main banner contentinfo complementary search article " +
    "application document feed figure log note marquee timer rowgroup generic",
});

const TAG_ROLES = byWord({
  button: "button", canvas: "canvas", cell: "td", dialog: "dialog", form: "form", heading: "h1 h2 h3 h4 h5 h6",
  image: "img", list: "ul ol menu dl", list_item: "li option", paragraph: "p", progress_bar: "progress meter",
  row: "tr", separator: "hr", status_bar: "output", table: "table", text_area: "textarea", toggle_button: "summary",
});

const INPUT_ROLES = byWord({
  button: "button submit reset image file color", check_box: "checkbox", password_field: "password",
  radio_button: "radio", slider: "range", spin_button: "number",
});

const words = (text) => new Set(text.split(" "));
const CHECKABLE = words("check_box radio_button switch toggle_button");
const FIELDS = words("text_field text_area password_field spin_button");
const CONTROLS = new Set([...CHECKABLE, ...FIELDS, ...words("button link slider combo_box menu_item tab")]);
const CELLS = words("cell column_header row_header");
/** What is set as a whole, and typed into only part by part. */
const PICKED_TYPES = words("date time datetime-local month week color range");

const aria = (element, name) => element.getAttribute(`aria-${name}`);
const isTrue = (element, name) => aria(element, name) === "true";
const ariaRole = (element) => element.getAttribute("role")?.trim().toLowerCase().split(/\s+/)[0];
const isTextInput = (element) =>
  element.localName === "textarea" ||
  (element.localName === "input" && FIELDS.has(INPUT_ROLES.get(element.type) ?? "text_field"));
const isEditingHost = (element) =>
  Boolean(element.editContext) || (element.isContentEditable && !element.parentElement?.isContentEditable);

function roleOf(element) {
  if (isTextInput(element) && (element.type === "password" || getComputedStyle(element).webkitTextSecurity !== "none")) return "password_field";
  const given = ariaRole(element);
  const role = ARIA_ROLES.get(given) ?? (isPresentational(element, given) ? "group" : nativeRole(element));
  if (role === "button" && aria(element, "pressed")) return "toggle_button";
  if (role === "text_field" && (element.localName === "textarea" || isTrue(element, "multiline"))) return "text_area";
  if (role === "combo_box" && isTextInput(element) && !aria(element, "expanded") && !element.list) return "text_field";
  if (role === "group" && isEditingHost(element)) return "text_area";
  return role;
}

function isPresentational(element, given) {
  if (given === "none" || given === "presentation") return element.tabIndex < 0 && !element.hasAttribute("tabindex");
  const table = (element.localName === "tr" || element.localName === "td") && element.closest("table");
  return Boolean(table) && ["none", "presentation"].includes(ariaRole(table));
}

function nativeRole(element) {
  switch (element.localName) {
    case "a":
    case "area":
      return element.hasAttribute("href") ? "link" : "group";
    case "input":
      if (element.type === "checkbox" && element.hasAttribute("switch")) return "switch";
      return INPUT_ROLES.get(element.type) ?? (element.list ? "combo_box" : "text_field");
    case "select":
      return element.multiple || element.size > 1 ? "list" : "combo_box";
    case "option":
      return nativeRole(element.closest("select") ?? document.body) === "combo_box" ? "menu_item" : "list_item";
    case "svg":
      return element.querySelector("text, a, foreignObject, [tabindex], [onclick]") || hasClickableShapes(element) ? "group" : "image";
    case "th": {
      const hasDataBeside = !element.closest("thead") && element.parentElement?.querySelector(":scope > td");
      return element.scope === "row" || (element.scope !== "col" && hasDataBeside) ? "row_header" : "column_header";
    }
    default:
      return TAG_ROLES.get(element.localName) ?? "group";
  }
}

/** The element that has the keyboard, inside shadow trees too. */
function focusedElement() {
  if (!document.hasFocus()) return null;
  let focused = document.activeElement;
  while (focused && shadowOf(focused)?.activeElement) focused = shadowOf(focused).activeElement;
  // The frame's own agent says what has it there.
  return focused?.localName === "iframe" ? null : focused;
}

function checkedState(element) {
  if (element.localName === "input" && ["checkbox", "radio"].includes(element.type)) {
    return element.indeterminate ? "mixed" : String(element.checked);
  }
  return aria(element, "checked") ?? aria(element, "pressed");
}

function expandedState(element) {
  if (element.localName === "summary") return String(Boolean(element.parentElement.open));
  if (element.localName === "select" && !element.multiple && element.size < 2) return String(isOpen(element));
  return aria(element, "expanded");
}

const isOpen = (select) => CSS.supports("selector(:open)") && select.matches(":open");

function statesOf(element, role) {
  const takesText = FIELDS.has(role) || (role === "combo_box" && (isTextInput(element) || isEditingHost(element)));
  const isReadOnly = takesText && (element.readOnly || isTrue(element, "readonly"));
  const [checked, expanded] = [checkedState(element), expandedState(element)];
  const states = {
    BUSY: isTrue(element, "busy"),
    CHECKABLE: checked && !CHECKABLE.has(role),
    CHECKED: checked === "true",
    COLLAPSED: expanded === "false",
    DISABLED: isTrue(element, "disabled") || ("disabled" in element && element.matches(":disabled")),
    EDITABLE: takesText && !isReadOnly && (isTextInput(element) || isEditingHost(element)),
    EXPANDED: expanded === "true" || role === "menu",
    FOCUSABLE: element.tabIndex >= 0 || element.hasAttribute("tabindex") || isEditingHost(element),
    INVALID: isInvalid(element),
    MIXED: checked === "mixed",
    MODAL: role === "dialog" && (isTrue(element, "modal") || element.matches(":modal")),
    MULTILINE: role === "text_area",
    READ_ONLY: isReadOnly,
    REQUIRED: element.required === true || isTrue(element, "required"),
    SELECTED: element.localName === "option" ? element.selected : isTrue(element, "selected"),
  };
  return Object.keys(states).filter((name) => states[name]);
}

/** A required field that is still empty is not wrong yet. */
function isInvalid(element) {
  const said = aria(element, "invalid");
  if (said) return said !== "false";
  return Boolean(element.willValidate) && !element.validity.valid && !element.validity.valueMissing;
}

function valueOf(element, role) {
  if (role === "password_field") return undefined;
  if (element.localName === "select") return role === "combo_box" ? element.selectedOptions[0]?.label ?? "" : undefined;
  if (isTextInput(element) || PICKED_TYPES.has(element.localName === "input" && element.type)) return element.value;
  if (element.type === "file") return Array.from(element.files, (file) => file.name).join(", ") || undefined;
  if (element.editContext) return element.editContext.text;
  if (isEditingHost(element)) return editedText(element);
  if (["slider", "spin_button", "progress_bar"].includes(role)) {
    const isKnown = element.localName === "meter" || element.position >= 0;
    return aria(element, "valuenow") ?? (isKnown ? String(element.value) : undefined);
  }
  return role === "combo_box" || FIELDS.has(role) ? squeezed(element.innerText ?? "") : undefined;
}

/** One line for each block. `innerText` would put an empty one between two paragraphs. */
function editedText(host) {
  const isBlock = (node) => node.nodeType === Node.ELEMENT_NODE && /^(p|div|h\d|li|[ou]l|blockquote|pre)$/.test(node.localName);
  const blocks = Array.from(host.childNodes);
  if (!blocks.length || !blocks.every(isBlock)) return host.innerText?.replace(/\n$/, "") ?? "";
  return blocks.map(editedText).join("\n");
}
