await app.setValue({ id: "tt" }, (await body()).replace("Submit", "").replaceAll(" ", ""));
await submit();
