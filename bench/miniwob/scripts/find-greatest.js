const cards = (await all(/group|text/)).filter(({ frame }) => frame?.width < 50 && frame.height > 55).map(middle);
const numbers = [];
for (const [at, card] of cards.entries()) {
  await app.click(card);
  // Accessibility also gives the numbers of the cards that lie face down.
  const shown = (await body()).match(/\d+/g);
  numbers.push(Number(shown[at] ?? shown[0]));
}
await app.click(cards[numbers.indexOf(Math.max(...numbers))]);
await submit();
