// Runs before each script: starts the episode, and reads the task from the page.
await app.click({ name: "START", exact: true }, { timeout: 30000 });
await app.waitFor({ name: "START", exact: true }, { gone: true });
const page = await app.find({ role: "document", name: /Task/, nth: 0 });
/** The page's lines of text, up to the scoreboard. */
async function lines() {
  const text = (await app.getText(page)).split("Last reward")[0];
  // A word in bold type may come on a line of its own.
  const all = text.replace(/"\n(.*)\n"/g, '"$1"').replace(/\n(?=[.,"])/g, "").split("\n");
  return all.map((line) => line.replace(/\s+/g, " ").trim()).filter(Boolean);
}
const [task] = await lines();
/** All that the page says below the task. */
const body = async () => (await lines()).slice(1).join(" ");
/** What the task puts in double quotes. */
const quoted = [...task.matchAll(/"([^"]*)"/g)].map((match) => match[1]);
/** The groups of a RegExp that the task must match. */
const parts = (pattern) => task.match(pattern).slice(1);
/** The place that the task names as "2nd", from 0. */
const ordinal = (text = task) => text.match(/(\d+)(st|nd|rd|th)/)[1] - 1;
const inPage = (query) => ({ ...query, within: page });
const named = (name, more) => inPage({ name, exact: true, ...more });
const all = (role) => app.findAll(inPage({ role }));
const submit = () => app.click(inPage({ role: "button", name: "Submit" }));
const middle = ({ frame }) => [frame.x + frame.width / 2, frame.y + frame.height / 2];
/** Goes to that day in the open calendar of a jQuery UI date picker. */
async function pickDate(date) {
  const [month, day] = date.split("/").map(Number);
  const months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
  await app.waitFor(inPage({ role: "table" }));
  for (;;) {
    const [, title] = (await app.getText(page)).match(/([A-Z][a-z]{2})[a-z]*\s+20\d\d/);
    const shown = months.indexOf(title) + 1;
    if (shown === month) return app.click(named(String(day), { role: "link" }));
    await app.click(named(shown > month ? "Prev" : "Next", { nth: 0 }));
  }
}
