await app.drag(named("s"), middle(await app.find(named("L"))));
await submit();
