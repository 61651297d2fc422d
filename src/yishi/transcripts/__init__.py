"""Chat and meeting files: one small reader per format."""
