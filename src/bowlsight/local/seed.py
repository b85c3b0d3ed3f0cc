"""Gives an empty registry the starter release as its champion."""

from bowlsight.registry.versions import Registry
from bowlsight.release import Release
from bowlsight.settings import Settings

if __name__ == "__main__":
    Registry(Settings().mlflow_url).seed(Release.load())
