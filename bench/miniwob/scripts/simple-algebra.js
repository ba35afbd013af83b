const [left, sign, right, result] = (await body()).match(/(\w+) ([+-]) (\w+) = (-?\d+)/).slice(1);
const known = +(left === "x" ? right : left);
await app.setValue({ id: "math-answer" }, sign === "+" ? result - known : left === "x" ? +result + known : known - result);
await submit();
