const [wish, from, to, date] = parts(/Book the (.*) one-way flight from: (.*) to: (.*) on (\S+?) ?\.$/);
for (const [name, place] of [["From:", from], ["To:", to]]) {
  await app.click(inPage({ role: "text field", name }));
  await app.typeText(place);
  const literal = place.replace(/\W/g, "\\$&");
  const suggestion = /^[A-Z]{3}$/.test(place) ? new RegExp(`\\(${place}\\)`) : new RegExp(literal);
  await app.waitFor({ name: suggestion, within: inPage({ role: "list" }), nth: 0 });
  const offered = await app.findAll({ name: /\(\w{3}\)/, within: inPage({ role: "list" }) });
  // By keys, since under the pointer the list may keep wrapping and unwrapping.
  const wanted = offered.findIndex((item) => suggestion.test(item.name));
  for (let at = 0; at <= wanted; at++) await app.pressKey("Down");
  await app.pressKey("Return");
}
await app.click({ id: "datepicker" });
await pickDate(date);
await app.click(named("Search"));
await app.waitFor({ role: "button", name: /^Book flight/ });
const offers = await app.findAll({ role: "button", name: /^Book flight/ });
const minutes = [...(await body()).matchAll(/(\d+)h (\d+)m/g)].map(([, h, m]) => h * 60 + +m);
const costs = wish === "shortest" ? minutes : offers.map(({ name }) => +name.match(/\d+/)[0]);
await app.click(offers[costs.indexOf(Math.min(...costs))]);
