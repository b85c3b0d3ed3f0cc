"""Ray Data and Ray Train: how work spreads. Each job runs as `python -m ray_jobs.<job> ID`."""
