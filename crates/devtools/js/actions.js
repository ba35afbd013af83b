// What is done to an element with no pointer. Each gives why it can't be done, or null.

const GONE = "it is gone";

function acting(act) {
  return (id, ...values) => {
    const record = recordOf(id);
    if (!record) return GONE;
    askPage(window, "acted");
    outdate();
    const { source } = record;
    return act(source === document ? document.documentElement : source, record, ...values) ?? null;
  };
}

const elementOf = (node) => (node instanceof Element ? node : parentOf(node));

function announce(field) {
  field.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

const choose = acting((option) => {
  const select = option.localName === "option" && option.closest("select");
  if (!select) return "it is no option of a native list";
  if (option.disabled || select.disabled) return "it is disabled";
  // That closes its popup.
  if (isOpen(select)) select.blur();
  select.focus();
  const isNew = select.selectedOptions.length !== 1 || !option.selected;
  select.selectedIndex = option.index;
  if (isNew) announce(select);
});

function press(id) {
  if (recordOf(id)?.source.localName === "option") return choose(id);
  return acting((node) => {
    elementOf(node).dispatchEvent(new PointerEvent("click", { bubbles: true, cancelable: true, composed: true, detail: 1 }));
  })(id);
}

const focus = acting((node, { source }) => {
  if (source === document) return void (document.activeElement?.blur(), window.focus());
  const element = elementOf(node);
  const takesFocus = (it) => it.tabIndex >= 0 || it.hasAttribute("tabindex") || isEditingHost(it);
  const target = takesFocus(element) ? element : Array.from(element.querySelectorAll("*")).find(takesFocus);
  if (!target) return "it takes no focus";
  target.focus({ preventScroll: true });
});

const scrollIntoView = acting((node, { drawing }, isForced) => {
  const element = drawing ?? elementOf(node);
  const [before, wanted] = [element.getBoundingClientRect(), { block: "center", inline: "nearest", behavior: "instant" }];
  element.scrollIntoView(isForced || before.height < innerHeight ? wanted : { ...wanted, block: "nearest" });
  if (node === element || drawing || before.height < innerHeight / 2) return null;
  // A text in a long block.
  let scroller = element;
  while (scroller instanceof Element && !/auto|scroll/.test(getComputedStyle(scroller).overflowY)) scroller = parentOf(scroller);
  const view = scroller instanceof Element ? scroller.getBoundingClientRect() : viewport();
  const top = rangeOver(node).getBoundingClientRect().top - (view.top + view.bottom) / 2;
  (scroller instanceof Element ? scroller : window).scrollBy({ top, behavior: "instant" });
});

const EXAMPLES = {
  date: "2027-03-09", time: "14:30", "datetime-local": "2027-03-09T14:30", month: "2027-03", week: "2027-W10", color: "#006400",
};

/** For a field whose value is picked: a date, a colour or a slider. */
const pick = acting((field, _, value) => {
  if (field.localName !== "input" || !PICKED_TYPES.has(field.type)) return "it has no value to pick";
  const before = field.value;
  field.focus({ preventScroll: true });
  field.value = value;
  // What it can't read would empty a date and blacken a colour.
  const isUnread = field.type === "color" ? field.value === "#000000" && !/^(#0+|black)$/i.test(value) : value && !field.value;
  if (isUnread) return ((field.value = before), `it takes a value such as "${EXAMPLES[field.type]}"`);
  if (field.value !== before) announce(field);
});

/** How a text gets into it. A field of one line is readied to have its text replaced. */
function beginEntry(id, length) {
  const field = recordOf(id)?.source;
  if (field?.localName === "input" && PICKED_TYPES.has(field.type)) return "pick";
  // An editor with an edit context looks for the rest of a made-up paste in the real clipboard.
  if (!field || field.editContext || !(isTextInput(field) || isEditingHost(field))) return "none";
  field.focus({ preventScroll: true });
  if (focusedElement() !== field) return "unfocused";
  if (field.localName !== "input") return "select_and_type";
  // A box of a code passes the next key on to its neighbour.
  if (field.maxLength === 1 && length > 1) return "none";
  field.select();
  return "type";
}

function commitsOnLeave(id) {
  const field = recordOf(id)?.source;
  const types = field?.isConnected && focusedElement() === field ? askPage(field, "types") : [];
  // Return sends a form of one field.
  if (field?.form && Array.from(field.form.elements).filter(isTextInput).length === 1) return false;
  return types.some((it) => /^(change|blur|focusout)$/.test(it)) && !types.some((it) => it.startsWith("key"));
}

const isForSearch = (id) => Boolean(recordOf(id)?.source.closest("search, [role=search], [type=search]"));

/** An editor indents the lines that are typed, and not those that are pasted. Gives whether it took them. */
function pasteInto(id, text) {
  const [editor, clipboardData] = [recordOf(id)?.source, new DataTransfer()];
  clipboardData.setData("text/plain", text);
  return editor?.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, cancelable: true, composed: true, clipboardData })) === false;
}

const select = acting((node, record, start, end) => {
  const units = (text, characters) => Array.from(text).slice(0, characters).join("").length;
  if (isTextInput(node)) {
    if (node.selectionStart === null) return "it has no caret that can be placed";
    return node.setSelectionRange(units(node.value, start), units(node.value, end));
  }
  const whole = node.nodeType === Node.TEXT_NODE ? record.node.name : valueOf(node, "text_area") ?? "";
  const isText = (it) => rangeOver(node, record.lastSource).intersectsNode(it);
  const texts = Array.from(textsIn(elementOf(node))).filter(isText);
  const [from, to] = [[start, false], [end, end > start]].map(([at, isEnd]) => placeIn(texts, whole, units(whole, at), isEnd) ?? [node, 0]);
  getSelection().setBaseAndExtent(...from, ...to);
});

/** The node and offset for an offset in the text as it is shown, which has other white space than the nodes have. */
function placeIn(texts, shown, offset, isEnd) {
  const isInk = (character) => /\S/.test(character);
  const before = shown.slice(0, offset);
  let ink = before.replace(/\s/g, "").length;
  const spaces = before.length - before.trimEnd().length;
  const goesBeforeInk = !isEnd && isInk(shown[offset] ?? "");
  for (const text of texts) {
    for (let at = 0; at < text.length; at++) {
      if (!isInk(text.data[at])) continue;
      if (ink === 0) return [text, goesBeforeInk ? at : 0];
      if (--ink === 0 && !goesBeforeInk) return [text, Math.min(text.length, at + 1 + spaces)];
    }
  }
  return texts.length ? [texts.at(-1), texts.at(-1).length] : undefined;
}
