"""What a window reads as: trees, diffs, tables, text and OCR."""
