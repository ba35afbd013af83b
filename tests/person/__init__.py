"""A person goes on working at the desktop while a script runs."""
