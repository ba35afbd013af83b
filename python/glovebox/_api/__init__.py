"""What `import glovebox` gives: `Session`, `AsyncSession`, `Desktop`, `App` and `expect`."""
