"""The tests, in a folder for each subject. docs/testing.md says what each shows."""
