"""Confirmed night visits, on real photos through the simulated night camera. Run with -s to see the figures."""

from contextlib import suppress
from itertools import product
from statistics import fmean

import pytest
from numpy.random import default_rng

from bowlsight.errors import Invalid
from bowlsight.households.corrections import Author, correct
from bowlsight.households.pets import add_pet
from bowlsight.households.photos import enrol
from bowlsight.simulation.camera import at_night
from bowlsight.spread import batched
from bowlsight.vision.photos import albums_in, decode, encode
from tests.builders import Home

ENROLLED, CONFIRMED, PETS = 3, 4, 3


@pytest.mark.parametrize("fleet", [("sqlite", "folder")], indirect=True, ids="+".join)
def test_confirming_night_visits_names_more_of_the_next(real_photos, fleet, pipeline, starter):
    rng, thresholds = default_rng(0), starter.spec.thresholds
    albums = {
        dog: [path.read_bytes() for path in rng.permutation(paths)]
        for dog, paths in albums_in(real_photos / "across_seasons").items()
    }
    nights = {dog: [encode(at_night(decode(data), rng)) for data in album[ENROLLED:]] for dog, album in albums.items()}
    asked = [(dog, pipeline.run(decode(data)).faces) for dog, album in nights.items() for data in album[CONFIRMED:]]
    homes = [Home(fleet, f"home-{number}", []) for number in range(len(albums) // PETS)]
    for home, dogs in zip(homes, batched(albums, PETS), strict=False):
        home.pets = {dog: add_pet(fleet.catalog, home.id, dog).id for dog in dogs}
        for dog, number in product(dogs, range(ENROLLED)):
            with suppress(Invalid):
                enrol(fleet, home.id, home.pets[dog], albums[dog][number])

    def rates():
        own, strangers = [], []
        for home, gallery in ((home, home.gallery()) for home in homes):
            for dog, faces in asked:
                names = {match.pet for match in gallery.name(faces, thresholds)} - {None}
                own.append(home.pets[dog] in names) if dog in home.pets else strangers.append(bool(names))
        print(f"of {len(own)} night frames of pets, right: {fmean(own):.3f}; strangers named: {fmean(strangers):.3f}")
        return fmean(own), fmean(strangers)

    right, strangers = rates()
    for home in homes:
        meals = [(pet, data) for dog, pet in home.pets.items() for data in nights[dog][:CONFIRMED]]
        for hour, (pet, data) in enumerate(meals):
            correct(fleet, home.id, home.see(3600 * hour, data), pet, Author("owner"))
    right_after, strangers_after = rates()
    assert right_after > right + 0.03
    assert strangers_after < strangers + 0.025
