"""Brings an archive in. It is only read, and a second run skips what the first committed."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import attrgetter

from sqlalchemy import select

from bowlsight.catalog.base import now
from bowlsight.catalog.tables import Capture
from bowlsight.errors import Conflict, Invalid, NotFound
from bowlsight.households import erasure
from bowlsight.households.accounts import create_household, household_named
from bowlsight.households.captures import Observation, Origin, content_digest, observe, record
from bowlsight.households.confirmed import learn_from
from bowlsight.households.corrections import Author, vouch_for
from bowlsight.households.fleet import Fleet
from bowlsight.households.history import visits_in
from bowlsight.households.pets import add_pet, list_pets
from bowlsight.intake.archive import Item
from bowlsight.intake.inbox import extension_of
from bowlsight.intake.ingest import CAPTURES_PER_COMMIT
from bowlsight.spread import batched, in_threads
from bowlsight.storage import Storage

AUTHOR = Author("import")


@dataclass(frozen=True)
class Progress:
    outcomes: Counter[str]
    problems: list[str]


def import_items(fleet: Fleet, source: Storage, items: Sequence[Item]) -> Iterator[Progress]:
    """Yields after each commit. A household's labelled captures go first, so that they can name its others."""
    started, group = now(), attrgetter("household", "bowl")
    ordered = sorted(items, key=lambda item: (item.household, not item.pet, item.bowl, item.captured_at))
    for _, alike in groupby(ordered, key=lambda item: (group(item), not item.pet)):
        for batch in batched(alike, CAPTURES_PER_COMMIT):
            try:
                yield _import(fleet, source, _household(fleet, batch[0].household), batch)
            except (Invalid, NotFound) as problem:
                yield Progress(Counter(refused=len(batch)), [f"{batch[0].key} and {len(batch) - 1} more: {problem}"])
    erasure.sweep(fleet, since=started)


def _household(fleet: Fleet, name: str) -> str:
    if not erasure.was_erased(fleet.catalog, name):
        create_household(fleet.catalog, name)
    try:
        return household_named(fleet.catalog, name).id
    except NotFound:
        raise NotFound(f"the household {name} has been erased") from None


def _import(fleet: Fleet, source: Storage, household: str, batch: Sequence[Item]) -> Progress:
    results = list(in_threads(partial(_start_reader, fleet, source, household, batch), batch))
    read = [(item, found) for item, found in zip(batch, results, strict=True) if not isinstance(found, Exception)]
    problems = [f"{item.key}: {why}" for item, why in zip(batch, results, strict=True) if isinstance(why, Exception)]
    outcomes = Counter(refused=len(problems))

    observations = [found for _, found in read if isinstance(found, Observation)]
    recorded, taught = iter(record(fleet, observations) if observations else []), []
    for item, found in read:
        capture, is_new = (found, False) if isinstance(found, str) else next(recorded)
        outcomes["imported" if is_new else "there already"] += 1
        try:
            if item.pet and vouch_for(fleet, household, capture, _pet(fleet, household, item.pet), AUTHOR):
                taught.append(capture)
        except (Conflict, Invalid) as problem:
            problems.append(f"{item.key}: {problem}")
    for visit in {visit.id for capture in taught for visit, _ in visits_in(fleet.catalog, household, capture)}:
        learn_from(fleet, household, visit)
    return Progress(outcomes, problems)


def _start_reader(
    fleet: Fleet, source: Storage, household: str, batch: Sequence[Item]
) -> Callable[[Item], Observation | str | Exception]:
    """For each item: what is in it, or the id of the capture that it is already, or why it cannot be read."""
    pipeline, times = fleet.live_pipeline(), [item.captured_at for item in batch]
    earlier = select(Capture).filter_by(household=household, bowl=batch[0].bowl).where(Capture.captured_at.in_(times))
    with fleet.catalog.reading() as session:
        known = {(capture.captured_at, capture.digest): capture.id for capture in session.scalars(earlier)}

    def read(item: Item) -> Observation | str | Exception:
        origin = Origin(household, item.bowl, item.captured_at, now())
        try:
            data = source.get(item.key).data
            if capture := known.get((item.captured_at, content_digest(data))):
                return capture
            return observe(fleet.storage, pipeline, origin, data, extension_of(item.key))
        except (Invalid, NotFound, PermissionError) as problem:
            return problem

    return read


def _pet(fleet: Fleet, household: str, name: str) -> str:
    """`rex` is Rex: two pets with one face would each keep the other from being named."""
    namesakes = [pet for pet in list_pets(fleet.catalog, household) if pet.name.casefold() == name.casefold()]
    return min(namesakes or [add_pet(fleet.catalog, household, name)], key=lambda pet: pet.name != name).id
