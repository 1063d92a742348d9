"""The runs.jsonl ledger of agents' attempts. A row is an entry."""
