await app.click(inPage({ role: "text field", nth: ordinal() }));
