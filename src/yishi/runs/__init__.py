"""Runs as journals: saved calls, leases, and threads."""
