const table = Object.fromEntries(await app.getTable(inPage({ role: "table" })));
const labels = await app.findAll(inPage({ role: "text", name: /:$/ })).then((found) => found.slice(0, 2));
for (const [nth, { name }] of labels.entries()) {
  await app.setValue(inPage({ role: "text field", nth }), table[name.slice(0, -1)]);
}
await submit();
