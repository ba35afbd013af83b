const editor = await app.find(inPage({ role: /text (area|field)/, nth: 0 }));
const word = task.match(/give the text (\S+) the/)?.[1];
await app.selectText(editor, word ?? (await app.getText(editor)).trim());
const style = task.match(/bold|italics|underlined/)?.[0];
if (style) {
  await app.click(inPage({ role: "button", nth: ["bold", "italics", "underlined"].indexOf(style) }));
} else {
  // The palette's swatches have no names. After black, its first row has these.
  const hues = ["red", "orange", "yellow", "green", "blue", "purple"];
  const clickable = async () => (await all("group")).filter(({ states }) => states.includes("clickable"));
  await app.click((await clickable()).at(-1));
  const swatches = (await clickable()).filter(({ frame }) => frame.width < 20);
  await app.click(swatches[1 + hues.indexOf(parts(/color (\w+)/)[0])]);
}
await submit();
