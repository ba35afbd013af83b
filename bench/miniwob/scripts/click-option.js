await app.setValue(named(parts(/Select (.*) and click/)[0], { role: "radio button" }), true);
await submit();
