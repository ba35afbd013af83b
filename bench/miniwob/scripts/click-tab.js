await app.click(named(parts(/Click on (.*)\./)[0], { role: "link" }));
