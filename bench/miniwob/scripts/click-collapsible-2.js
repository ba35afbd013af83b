const link = named(quoted[0], { nth: 0 });
for (const tab of await all("tab")) {
  await app.click(tab);
  await sleep(600); // The section unfolds.
  if ((await app.findAll(link)).length) break;
}
await app.click(link);
