"""The source's structure, installing, and what each release must keep."""
