// Added to each MiniWoB++ page. It starts the task, stops its clocks, and posts the page's words.
const RENDERED = { visibilityProperty: true };

/** Whether a part of the box is inside the view, and inside every element that clips it. */
function isInView(box, element) {
  let { left, top, right, bottom } = box;
  for (let above = element; above && above !== document.body; above = above.parentElement) {
    const style = getComputedStyle(above);
    if (style.overflow !== "visible" && style.display !== "inline") {
      const clip = above.getBoundingClientRect();
      [left, top] = [Math.max(left, clip.left), Math.max(top, clip.top)];
      [right, bottom] = [Math.min(right, clip.right), Math.min(bottom, clip.bottom)];
    }
  }
  return Math.min(right, innerWidth) - Math.max(left, 0) > 1 && Math.min(bottom, innerHeight) - Math.max(top, 0) > 1;
}

/** `other` is what a read may rightly hold though it isn't on screen: scrolled text, alt text. */
function words() {
  const found = { shown: [], hidden: [], other: [document.title] };
  const add = (text, element, box) => {
    const isSeen = element.checkVisibility({ opacityProperty: true }) && isInView(box, element);
    found[!element.checkVisibility(RENDERED) ? "hidden" : isSeen ? "shown" : "other"].push(text);
  };
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    if (node.parentElement.closest("script, style, select, textarea, title, desc")) continue;
    for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      add(word, node.parentElement, range.getBoundingClientRect());
    }
  }
  for (const field of document.querySelectorAll("input, textarea, select")) {
    const box = field.getBoundingClientRect();
    if (field.options) {
      const isList = field.multiple || field.size > 1;
      for (const option of field.options) {
        if (isList) add(option.text, field, option.getBoundingClientRect());
        else if (option.selected) add(option.text, field, box);
        else found.hidden.push(option.text);
      }
    } else if (!/^(checkbox|radio|password|range|color|hidden|date|time)$/.test(field.type)) {
      add(field.value || field.placeholder, field, box);
    }
  }
  for (const element of document.querySelectorAll("[alt], [title], [aria-label], [aria-labelledby], title")) {
    const label = document.getElementById(element.getAttribute("aria-labelledby"));
    const names = ["alt", "title", "aria-label"].map((name) => element.getAttribute(name));
    found.other.push(...[...names, label?.textContent].filter(Boolean));
  }
  return found;
}

addEventListener("load", () => setTimeout(async () => {
  document.title = location.pathname;
  Math.seedrandom("survey");
  try {
    core.startEpisodeReal();
  } finally {
    await new Promise((resolve) => setTimeout(resolve, 400));
    for (let timer = setTimeout(() => {}); timer > 0; timer--) clearTimeout(timer);
    await fetch("/words", { method: "POST", body: JSON.stringify(words()) });
    location.replace(await (await fetch("/next")).text());
  }
}));
