await app.setValue({ id: "username" }, quoted[0]);
await app.setValue({ id: "password" }, quoted[1]);
await app.click(named("Login"));
