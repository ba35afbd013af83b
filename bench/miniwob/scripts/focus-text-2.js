await app.focus(inPage({ role: "text field", nth: ordinal() }));
