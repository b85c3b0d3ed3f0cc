"""Deploys the API on the running Ray cluster, on loopback, and exits."""

import sys

from ray import serve

from serving.deployment import api

if __name__ == "__main__":
    serve.start(http_options={"host": "127.0.0.1", "port": int(sys.argv[1])})
    serve.run(api, name="bowlsight")
