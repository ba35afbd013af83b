await app.click(named("▾"));
await app.click(named(parts(/Choose (.*) from/)[0], { role: "list item" }));
await app.click(named(quoted[0]));
