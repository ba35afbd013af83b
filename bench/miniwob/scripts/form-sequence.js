const wanted = +parts(/Select (-?\d+)/)[0];
await app.pressKey("Tab");
const steps = wanted - parseInt(await body());
if (steps) await app.pressKey(steps > 0 ? "Right" : "Left", { count: Math.abs(steps) });
await app.click(inPage({ role: "check box", nth: ordinal() }));
await submit();
