"""The database: its tables, migrations and transactions."""
