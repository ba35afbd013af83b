const cards = await app.findAll(inPage({ name: /^\d+$/ })).then((found) => found.slice(0, 3));
await app.click(cards.sort((a, b) => b.name - a.name)[0]);
await submit();
