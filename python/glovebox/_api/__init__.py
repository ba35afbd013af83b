"""The Python API for testing an app: `Desktop`, `App` and `expect`."""
