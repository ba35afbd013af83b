// The first click hides the other numbers.
const places = [];
for (const number of "12345") places.push(middle(await app.find(named(number, { nth: 0 }))));
for (const place of places) await app.click(place);
