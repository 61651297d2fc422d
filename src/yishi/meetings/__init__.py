"""A meeting into minutes, and its decisions and actions into the ledger."""
