const link = named(quoted[0], { nth: 0 });
for (const tab of await all("tab")) {
  await app.click(tab);
  await app.waitFor({ role: "tab", name: tab.name });
  await app.settle();
  if ((await app.findAll(link)).length) break;
}
await app.click(link);
