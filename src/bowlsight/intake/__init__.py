"""How captures arrive in bulk: the inbox and its ingestion, archives, and a second look at either."""
