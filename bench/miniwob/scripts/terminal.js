await app.click(named("terminal"));
await app.typeText("ls\n");
const { name: listing } = await app.waitFor(inPage({ name: /^\S+( \S+)*\.\w+( \S+)*$/, nth: -1 }));
const extension = task.match(/extension (\.[\w.]*\w)/)?.[1];
const file = listing.split(" ").find((name) => (extension ? name.endsWith(extension) : !name.includes(".")));
await app.typeText(`rm ${file}\n`);
