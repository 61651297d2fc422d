"""Open commitments: their rules, the one write path, the audit chain and follow-up."""
