const words = (await body()).split(" ");
await app.setValue({ id: "answer-input" }, words[ordinal()].replace(/\W/g, ""));
await submit();
