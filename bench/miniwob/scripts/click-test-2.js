await app.click(named("ONE"));
