const { x, y, width, height } = (await app.find({ id: "tt" })).frame;
const [left, top, by] = [x + width - 5, y + height - 5, /larger/.test(task) ? 20 : -20];
await app.drag([left, top], /width/.test(task) ? [left + by, top] : [left, top + by]);
await submit();
