const path = parts(/Select (.*)/)[0].split(">").map((name) => named(name, { role: "menu item" }));
for (const item of path.slice(0, -1)) await app.hover(item);
await app.click(path.at(-1));
