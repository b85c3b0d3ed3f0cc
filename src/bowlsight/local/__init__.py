"""The embedded platform: Ray, Prefect, MLflow and the API as processes on one machine."""
