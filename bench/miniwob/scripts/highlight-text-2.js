const paragraphs = (await lines()).slice(1).filter((line) => line !== "Submit");
const text = paragraphs[/\d/.test(task) ? ordinal() : 0];
await app.selectText(inPage({ name: text }), text);
await submit();
