await app.setValue({ id: "search-text" }, quoted[0]);
await app.click(named("Search"));
const sheet = Math.floor(ordinal() / 3) + 1;
if (sheet > 1) await app.click(named(String(sheet), { role: "link" }));
await app.click(inPage({ role: "link", nth: ordinal() % 3 }));
