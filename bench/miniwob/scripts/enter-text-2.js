await app.click(inPage({ role: "text field" }));
await app.typeText(/upper/.test(task) ? quoted[0].toUpperCase() : quoted[0].toLowerCase());
await submit();
