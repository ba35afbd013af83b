const roles = { radio: "radio button", checkbox: "check box", text: "text field", textarea: "text area", button: "button" };
await app.click(inPage({ role: roles[quoted[0]], nth: 0 }));
