"""The scripts behind figures that no command prints. `python -m benchmarks` is `make bench`."""
