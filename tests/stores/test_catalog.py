"""The contract that SQLite and PostgreSQL both keep."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta, timezone

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError

from bowlsight.catalog import Catalog
from bowlsight.catalog.base import Table
from bowlsight.catalog.tables import Household, Photo
from bowlsight.errors import Conflict, Invalid
from bowlsight.households.accounts import create_household, find_household
from bowlsight.households.keys import issue_key, recognise
from bowlsight.households.pets import MAX_PETS, add_pet, list_pets
from tests.builders import NOON


@pytest.fixture(params=["sqlite", "postgres"])
def catalog(request):
    catalog = Catalog(request.getfixturevalue(request.param))
    catalog.migrate()
    with catalog.writing() as session:
        session.add_all(Household(id=name, name=name) for name in ("home", "next-door"))
    yield catalog
    catalog.close()


def test_the_migrations_make_the_tables_and_can_be_repeated(catalog):
    catalog.migrate()
    with catalog.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Table.metadata) == []
    assert not create_household(catalog, "home")


def test_a_time_keeps_its_instant(catalog):
    with catalog.writing() as session:
        session.add(Household(id="east", name="east", created_at=NOON.astimezone(timezone(timedelta(hours=9)))))
    with catalog.reading() as session:
        assert find_household(session, "east").created_at.isoformat() == NOON.isoformat()


def test_a_row_cannot_point_into_another_household(catalog):
    rex = add_pet(catalog, "home", "Rex")
    with pytest.raises(IntegrityError), catalog.writing() as session:
        session.add(Photo(household="next-door", pet=rex.id, digest="0", key="0", night=False))


def test_writers_at_once_lose_no_revision(catalog):
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda number: add_pet(catalog, "home", f"Pup {number}"), range(MAX_PETS)))
    with catalog.reading() as session:
        assert find_household(session, "home").revision == MAX_PETS
    with pytest.raises(Invalid, match="at most"):
        add_pet(catalog, "home", "One more")


def test_a_name_is_text_and_is_taken_once(catalog):
    name = "Zoë'); DROP TABLE pets; -- <b>"
    pet = add_pet(catalog, "home", name)
    with pytest.raises(Conflict):
        add_pet(catalog, "home", " " + name.replace("ë", "e\N{COMBINING DIAERESIS}"))
    assert [(found.id, found.name) for found in list_pets(catalog, "home")] == [(pet.id, name)]


@pytest.mark.parametrize("name", ["", "  ", "a\0b", "\ud800", "x" * 256], ids=ascii)
def test_names_that_are_refused(catalog, name):
    with pytest.raises(Invalid):
        add_pet(catalog, "home", name)


def test_a_key_is_recognised_but_not_stored(catalog):
    _, secret = issue_key(catalog, "home")
    assert (recognise(catalog, secret)[1].name, recognise(catalog, secret + "x")) == ("home", None)
    with catalog.engine.connect() as connection:
        assert secret not in str(connection.exec_driver_sql("SELECT * FROM keys").all())


def test_a_look_up_outlives_the_loss_of_its_connection(postgres):
    catalog = Catalog(postgres)
    ((before,),) = catalog.look_up(whose := text("SELECT pg_backend_pid()"))
    with catalog.writing() as session:
        session.execute(text("SELECT pg_terminate_backend(:pid, 5000)"), {"pid": before})
    assert catalog.look_up(whose).scalar_one() != before
    catalog.close()
