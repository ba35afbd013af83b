if (quoted.length) {
  await app.scroll({ id: "text-area" }, "down", { pixels: 2400 });
  await app.setValue({ id: "name" }, quoted[0]);
}
await app.click(named(quoted[1] ?? "Cancel"));
