await app.click(named(quoted[0], { role: "button", nth: 0 }));
