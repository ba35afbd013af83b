await app.click(named("+"));
await sleep(1500); // The wheel unfolds.
await app.click(named(quoted[0], { nth: -1 }));
