await app.click(named(quoted[0], { nth: 0 }));
