await app.setValue(inPage({ role: "spin button" }), +parts(/Select (-?\d+)/)[0]);
await submit();
