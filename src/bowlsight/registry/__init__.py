"""MLflow: training runs, versions of the release, and the gate between challenger and champion."""
