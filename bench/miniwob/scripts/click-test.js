await app.click(inPage({ role: "button" }));
