const [sender, recipient] = parts(/email by (\S+) and forward that email to (\w+)/);
await app.click(named(sender, { nth: -1 }));
await app.click(named("Forward"));
await app.setValue(inPage({ role: "text field" }), recipient);
await app.click({ id: "send-forward" });
