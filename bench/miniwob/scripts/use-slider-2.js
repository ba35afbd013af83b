for (const [at, wanted] of JSON.parse(parts(/(\[.*\])/)[0]).entries()) {
  await app.pressKey("Tab");
  const steps = wanted - (await body()).split(" ")[at];
  if (steps) await app.pressKey(steps > 0 ? "Right" : "Left", { count: Math.abs(steps) });
}
await submit();
