for (let [low, high] = [0, 9]; ; ) {
  const guess = (low + high) >> 1;
  await app.setValue({ id: "tt" }, guess);
  await submit();
  const { name } = await app.waitFor(inPage({ name: /Correct|lower|higher/ }));
  if (/Correct/.test(name)) break;
  [low, high] = /lower/.test(name) ? [low, guess - 1] : [guess + 1, high];
}
