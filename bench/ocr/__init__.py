"""How well OCR reads windows whose text is known."""
