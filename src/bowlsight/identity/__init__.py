"""From embeddings to names, and from named faces to visits."""
