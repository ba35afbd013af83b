await app.click(inPage({ role: "text field" }));
await app.typeText(quoted[0]);
await app.click({ name: new RegExp(`.${quoted[1]?.slice(1) ?? ""}$`), within: inPage({ role: "list" }), nth: 0 });
await submit();
