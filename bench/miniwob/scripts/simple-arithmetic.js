const [left, sign, right] = (await body()).split(" ");
await app.setValue({ id: "math-answer" }, { "+": +left + +right, "-": left - right, x: left * right }[sign]);
await submit();
