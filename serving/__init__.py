"""The HTTP API on Ray Serve. `python -m serving PORT` deploys it."""
