for (const name of parts(/Select (.*) from/)[0].split(", ")) {
  await app.click(named(name, { role: "list item" }), { modifiers: ["ctrl"] });
}
await submit();
