"""`setup`: the steps of an installation or an upgrade, for the Helm chart's jobs. Each is safe to repeat."""

import typer

from bowlsight.cli.stores import configured_fleet

app = typer.Typer(help="Steps of an installation, each safe to repeat. `up` needs none.", no_args_is_help=True)


@app.command()
def database() -> None:
    """Create the PostgreSQL database of $BOWLSIGHT_DATABASE_URL, if it is missing."""
    from bowlsight.catalog.database import create_if_missing
    from bowlsight.households.outages import outages_explained
    from bowlsight.settings import Settings

    with outages_explained():
        create_if_missing(Settings().catalog_url)


@app.command()
def bucket() -> None:
    """Create the bucket of $BOWLSIGHT_STORAGE, if it is missing."""
    from bowlsight.cli.stores import configured_storage
    from bowlsight.households.outages import outages_explained
    from bowlsight.storage.s3 import S3Storage

    if isinstance(storage := configured_storage(), S3Storage):
        with outages_explained():
            storage.create_bucket()


@app.command()
def catalog() -> None:
    """Migrate the catalog, and make the starter models live if none are."""
    with configured_fleet() as fleet:
        typer.echo(f"Release {fleet.live_release()} is live.")


@app.command()
def registry() -> None:
    """Give an empty MLflow the starter models as its champions."""
    from bowlsight.households.fleet import BUNDLES
    from bowlsight.registry.versions import Registry
    from bowlsight.settings import Settings

    for kind in BUNDLES:
        Registry(Settings().mlflow_url, kind).seed()
