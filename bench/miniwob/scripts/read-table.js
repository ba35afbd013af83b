const table = Object.fromEntries(await app.getTable(inPage({ role: "table" })));
await app.setValue({ id: "tt" }, table[parts(/value of (.*) into/)[0]]);
await submit();
