const menu = await app.findAll(inPage({ name: /./ }));
const addAfter = (item) => app.click(menu.slice(menu.indexOf(item)).find(({ name }) => name === "+"));
if (/one of each/.test(task)) {
  for (const dish of parts(/item: (.*)/)[0].split(", ")) await addAfter(menu.find(({ name }) => name === dish));
} else {
  const [count, kind] = parts(/Order (\d+) items that (?:are|contain|have) ([\w-]+)/);
  for (let left = +count; left > 0; left--) await addAfter(menu.find(({ name }) => name === kind));
}
await app.click(named("Order!"));
