const sorted = (await all("list item")).map(({ name }) => name).sort((a, b) => a - b);
for (const [place, name] of sorted.entries()) {
  const items = await all("list item");
  if (items[place].name === name) continue;
  const [x, y] = middle(items[place]);
  await app.drag(items.findLast((item) => item.name === name), [x, y - 4]);
}
await submit();
