const wanted = named(quoted[0], { nth: 0 });
const opened = new Set();
while (!(await app.findAll(wanted)).length) {
  const names = await app.findAll(inPage({ role: "group", name: /^\w+$/ }));
  const folder = names.find(({ index, states }) => states.includes("clickable") && !opened.has(index));
  opened.add(folder.index);
  await app.click(folder);
}
await app.click(wanted);
