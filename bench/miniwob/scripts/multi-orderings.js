const [Genre, Director, Year] = parts(/for (.*) movies directed by (.*) from year (\d+)/);
for (const [name, value] of Object.entries({ Genre, Director, Year })) {
  await app.setValue({ role: "text field", within: { role: "row", name } }, value);
}
await app.click(named("Submit"));
