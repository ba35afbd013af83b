await app.click(inPage({ role: "radio button", nth: ordinal() }));
await app.setValue(inPage({ role: "text field", nth: ordinal(task.split("into")[1]) }), quoted[0]);
await submit();
