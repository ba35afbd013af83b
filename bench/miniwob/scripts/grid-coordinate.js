const [column, row] = parts(/\((-?\d),(-?\d)\)/).map(Number);
const dots = (await all(/image|group/)).filter(({ frame }) => frame?.width < 12 && frame.width === frame.height);
await app.click(dots[5 * (column + 2) + 2 - row]);
