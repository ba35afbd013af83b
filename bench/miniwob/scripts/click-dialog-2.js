await app.click({ role: "button", name: quoted[0] === "x" ? "Close" : quoted[0], within: inPage({ role: "dialog" }) });
