if (quoted.length) {
  // It is disabled, so it is given by its place.
  await app.scroll(middle(await app.find({ id: "text-area" })), "down", { pixels: 4000 });
  await app.setValue({ id: "name" }, quoted[0]);
}
await app.click(named(quoted[1] ?? "Cancel"));
