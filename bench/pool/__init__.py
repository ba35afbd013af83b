"""The pool benchmark."""
