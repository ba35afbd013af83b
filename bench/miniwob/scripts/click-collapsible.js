await app.click(inPage({ role: "tab", name: /^Section/ }));
await submit();
