// The two may overlap.
await app.click(named("ONE"));
await app.click(named("TWO"));
