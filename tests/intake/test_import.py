from collections import Counter
from zoneinfo import ZoneInfo

import pytest

from bowlsight.errors import Invalid
from bowlsight.households.corrections import Author, undo
from bowlsight.households.erasure import erase_household
from bowlsight.intake import importing
from bowlsight.intake.archive import Assumed, Item, survey
from bowlsight.intake.importing import import_items
from bowlsight.storage import open_storage
from bowlsight.storage.parquet import to_parquet
from bowlsight.vision.photos import encode
from tests.builders import NOON, Home, at, photo, side_by_side

CLEAN = "path,household,bowl,time,pet\nold/é 1.jpg,smith,kitchen,2026-05-01T12:00:00Z,Zoë\n"
ITEM = Item("old/é 1.jpg", "smith", "kitchen", NOON, "Zoë")


@pytest.fixture
def archive(tmp_path):
    return open_storage(str(tmp_path / "archive"))


@pytest.fixture
def listed(archive, tmp_path):
    def read(content, name="manifest.csv", **assumed):
        archive.put(ITEM.key, b"")
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return survey(archive, tmp_path / name, Assumed(**assumed))

    return read


def run(fleet, archive, items):
    steps = list(import_items(fleet, archive, items))
    return sum((step.outcomes for step in steps), Counter()), [problem for step in steps for problem in step.problems]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\N{BYTE ORDER MARK}" + CLEAN.replace(",", ";").replace("\n", ";\r\n") + ";;;;;\r\n",
        "Our archive\n\n" + CLEAN.replace("path", " Path").replace("time", "TIME").replace(",", "\t"),
        CLEAN.replace("old/é", ".\\old\\e\N{COMBINING ACUTE ACCENT}").replace("2026-05-01T12:00:00Z", "1777636800"),
        CLEAN.replace("T12:00:00Z", " 14:00"),
    ],
)
def test_a_manifest_as_people_save_it(listed, text):
    assert listed(text, zone=ZoneInfo("Europe/Paris")).items == [ITEM]


def test_a_parquet_manifest(listed):
    row = {"path": ITEM.key, "time": NOON, "pet": "Zoë", "bowl": None}
    assert listed(to_parquet([row]), "manifest.parquet", household="smith", bowl="kitchen").items == [ITEM]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("00Z", "00", "--timezone"),
        ("2026-05-01T12:00:00Z", "01/05/2026 12:00", "is not a time"),
        ("2026-05-01T12:00:00Z", "2026-05-01", "no time of day"),
        ("é 1", "2", "no file 'old/2.jpg'"),
        ("smith", "", "household is empty"),
        ("kitchen", "../x", "cannot name a bowl"),
    ],
)
def test_a_bad_row_names_its_line_and_cause(listed, old, new, cause):
    (problem,) = listed(CLEAN.replace(old, new)).problems
    assert (problem.startswith("manifest.csv line 2: "), cause in problem) == (True, True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("cp1252"), "CSV UTF-8"),
        (CLEAN.replace("path", "file"), "no header"),
        (CLEAN.replace("time", "when"), "no column `time`"),
        (CLEAN.replace("Zoë", "Rex, junior"), "more cells"),
    ],
)
def test_a_manifest_that_cannot_be_trusted(listed, content, cause):
    with pytest.raises(Invalid, match=cause):
        listed(content)


def test_a_bowl_that_is_spelt_two_ways_does_not_become_two(listed):
    (problem,) = listed(CLEAN + CLEAN.splitlines()[1].replace("kitchen", "Kitchen")).problems
    assert "line 3: smith/Kitchen is smith/kitchen elsewhere" in problem


def test_a_time_that_came_twice_is_not_guessed(listed):
    (problem,) = listed(CLEAN.replace("05-01T12:00:00Z", "10-25 02:30"), zone=ZoneInfo("Europe/Paris")).problems
    assert "clocks of Europe/Paris changed" in problem


def test_with_no_manifest_the_folders_and_names_tell(any_storage):
    for key in ("smith/kitchen/2026/20260501T120000Z.JPG", "smith/porch/a.mp4", "b.jpg", "notes.txt", "smith/._a.jpg"):
        any_storage.put(key, b"")
    found = survey(any_storage, None, Assumed())
    assert [(item.household, item.bowl, item.captured_at == NOON) for item in found.items] == [
        ("smith", "kitchen", True),
        ("smith", "porch", False),
    ]
    assert (found.undated, found.problems[0].startswith("b.jpg: nothing names its household")) == (1, True)


def test_labels_enrol_pets_that_name_the_rest_and_a_second_run_changes_nothing(fleet, archive, monkeypatch):
    monkeypatch.setattr(importing, "CAPTURES_PER_COMMIT", 3)
    files = [(photo("Rex"), None), (photo("Mabel"), None), (encode(side_by_side("Rex", "Mabel")), "Rex"), (b"?", None)]
    files += [(photo(dog, n), label) for dog, label in [("Rex", "rex"), ("Mabel", "Mabel")] for n in range(3)]
    items = [Item(f"{n}.jpg", "home", "kitchen", at(60 * n), label) for n, (_, label) in enumerate(files)]
    for item, (data, _) in zip(items, files, strict=True):
        archive.put(item.key, data)
    before = list(archive.list(""))

    next(import_items(fleet, archive, items))  # and then it is interrupted
    outcomes, (two_dogs, corrupt) = run(fleet, archive, items)
    assert outcomes == {"imported": 6, "there already": 3, "refused": 1}
    assert ("2.jpg: it shows more than one dog" in two_dogs, "3.jpg: neither a photo" in corrupt) == (True, True)
    home = Home(fleet, dogs=[])
    names = [name for name, _ in home.visits()]
    assert names[:2] + names[4:] == ["Rex", "Mabel", *["Rex"] * 3, *["Mabel"] * 3]

    undo(fleet, home.id, home.rows()[-1].id, Author("owner"))
    assert run(fleet, archive, items)[0] == {"there already": 9, "refused": 1}
    assert (home.rows()[-1].review, len(home.rows()), list(archive.list(""))) == (None, 10, before)


def test_an_erased_household_is_not_brought_back(fleet, home, archive):
    erase_household(fleet, home.id), archive.put("1.jpg", photo("Rex"))
    outcomes, (problem,) = run(fleet, archive, [Item("1.jpg", "home", "kitchen", NOON, None)])
    assert (outcomes, "has been erased" in problem) == ({"refused": 1}, True)
