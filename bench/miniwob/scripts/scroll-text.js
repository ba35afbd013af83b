const words = (await app.getText({ id: "text-area" })).trim().split(" ");
await app.setValue({ id: "answer-input" }, words.at(/last/.test(task) ? -1 : 0).replace(".", ""));
await submit();
