await app.click(named(parts(/email by (\S+)/)[0], { nth: -1 }));
await app.click(named("Reply"));
await app.setValue({ id: "reply-text" }, quoted[0]);
await app.click({ id: "send-reply" });
