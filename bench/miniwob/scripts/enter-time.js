const [hour, minute, half] = parts(/(\d+):(\d+)\s(AM|PM)/);
const hours = (hour % 12) + (half === "PM" ? 12 : 0);
await app.setValue({ id: "tt" }, `${String(hours).padStart(2, "0")}:${minute}`);
await submit();
