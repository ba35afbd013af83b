await app.setValue({ id: "password" }, quoted[0]);
await app.setValue({ id: "verify" }, quoted[0]);
await submit();
