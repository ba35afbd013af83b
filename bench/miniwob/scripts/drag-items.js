const [name, where] = parts(/Drag (\S+) (.*)/);
const items = await all("list item");
const from = items.findIndex((item) => item.name === name);
const places = { top: 0, bottom: items.length - 1, down: from + 1, up: from - 1 };
const to = places[where.match(/top|bottom|down|up/)] ?? ordinal(where);
const [x, y] = middle(items[to]);
await app.drag(items[from], [x, y + 4 * Math.sign(to - from)]);
