const [name, where] = parts(/Drag (\S+) (.*)\./);
const items = await all("list item");
const from = items.findIndex((item) => item.name === name);
const steps = { up: -3, down: 3, left: -1, right: 1 };
const row = /top/.test(where) ? 0 : /bottom/.test(where) ? 2 : 1;
const column = /left/.test(where) ? 0 : /right/.test(where) ? 2 : 1;
const to = /by one/.test(where) ? from + steps[where.split(" ")[0]] : 3 * row + column;
// It goes in before or after the item under it, by the side that it comes from.
const [x, y] = middle(items[to]);
await app.drag(items[from], [x + (to < from ? -8 : 8), y]);
