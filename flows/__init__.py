"""Prefect: when things happen. `python -m flows` registers the deployments and runs them."""
