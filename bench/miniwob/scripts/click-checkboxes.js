for (const name of parts(/Select (.*) and click/)[0].split(", ")) {
  if (name !== "nothing") await app.setValue(named(name, { role: "check box" }), true);
}
await submit();
