const source = (await all("text area"))[/\d/.test(task) ? ordinal() : 0];
await app.selectText(source, await app.getText(source));
await app.pressKey("mod+c");
await app.click({ id: "answer-input" });
await app.pressKey("mod+v");
await submit();
