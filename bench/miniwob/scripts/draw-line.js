const [dot] = (await all(/image|group/)).filter(({ frame }) => frame?.width < 12 && frame.width === frame.height);
const [x, y] = middle(dot);
const [dx, dy] = /vertical/.test(task) ? [0, 24] : [24, 0];
await app.drag([x - dx, y - dy], [x + dx, y + dy], { via: [[x, y]] });
await submit();
