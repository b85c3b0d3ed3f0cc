"""How captures arrive in bulk: the inbox, uploads into it, and ingestion."""
