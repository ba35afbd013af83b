await app.click({ role: "button", name: "Close", within: inPage({ role: "dialog" }) });
