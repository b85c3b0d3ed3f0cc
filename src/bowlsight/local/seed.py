"""Gives an empty registry the starters as its champions."""

from bowlsight.households.fleet import BUNDLES
from bowlsight.registry.versions import Registry
from bowlsight.settings import Settings

if __name__ == "__main__":
    for kind in BUNDLES:
        Registry(Settings().mlflow_url, kind).seed()
