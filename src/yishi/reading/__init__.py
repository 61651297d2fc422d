"""What a message means, and what it asks of the ledger."""
