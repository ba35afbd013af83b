const [month, day, year] = parts(/(\d+)\/(\d+)\/(\d+)/);
await app.setValue({ id: "tt" }, `${year}-${month}-${day}`);
await submit();
