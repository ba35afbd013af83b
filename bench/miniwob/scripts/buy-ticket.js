const offers = await app.findAll({ role: "button", name: /^Book for/ });
const minutes = [...(await body()).matchAll(/(\d+)h (\d+)m/g)].map(([, h, m]) => h * 60 + +m);
const costs = /duration/.test(task) ? minutes : offers.map(({ name }) => +name.match(/\d+/)[0]);
const best = /cheapest|shortest/.test(task) ? Math.min(...costs) : Math.max(...costs);
await app.click(offers[costs.indexOf(best)]);
