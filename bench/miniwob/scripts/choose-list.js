await app.setValue(inPage({ role: "combo box" }), parts(/Select (.*) from/)[0]);
await submit();
