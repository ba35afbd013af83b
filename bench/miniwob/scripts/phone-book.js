const [person, detail] = parts(/Find (\S+) in .* their (\w+)/);
while ((await app.find(inPage({ role: "heading" }))).name !== person) await app.click(named(">"));
const card = await app.findAll(inPage({ name: /./ }));
await app.click(card[card.findIndex(({ name }) => name.toLowerCase() === `${detail}:`) + 1]);
