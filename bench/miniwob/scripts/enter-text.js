await app.setValue(inPage({ role: "text field" }), quoted[0]);
await submit();
