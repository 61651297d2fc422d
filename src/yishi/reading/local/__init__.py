"""The reader that runs on the local encoder."""
