await app.click(inPage({ role: "text field" }));
