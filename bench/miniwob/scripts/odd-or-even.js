const numbers = (await body()).match(/-?\d+/g);
for (const [nth, number] of numbers.entries()) await app.click(named(number % 2 ? "Odd" : "Even", { nth }));
await submit();
