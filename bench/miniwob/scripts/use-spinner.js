// The page blocks typing there, so setValue would throw.
const wanted = +parts(/Select (-?\d+)/)[0];
await app.click(inPage({ role: "spin button" }));
for (let step = 0; step < Math.abs(wanted); step++) await app.pressKey(wanted < 0 ? "Down" : "Up");
await submit();
