for (const [id, text] of [["username", quoted[0]], ["password", quoted[1]]]) {
  await app.click({ id });
  for (const cancel of await app.findAll(named("Cancel"))) await app.click(cancel);
  await app.setValue({ id }, text);
}
await app.click({ id: "subbtn" });
