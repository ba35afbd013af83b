await app.scroll({ id: "text-area" }, /bottom/.test(task) ? "down" : "up", { pixels: 4000 });
await sleep(500); // The browser animates the scroll.
await submit();
