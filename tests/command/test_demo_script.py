import pytest
from hypothesis import given
from hypothesis import strategies as st

from bowlsight.demo.script import folder_albums, write_script
from bowlsight.errors import Invalid
from tests.builders import photo


@given(st.lists(st.integers(1, 10), min_size=2, max_size=4))
def test_any_two_dogs_make_a_script_in_which_no_enrolled_photo_is_uploaded(sizes):
    albums = {f"dog {dog}": [photo("Rex") + bytes([dog, n]) for n in range(size)] for dog, size in enumerate(sizes)}
    script = write_script(albums)
    enrolled = {picture for album in script.enrolment.values() for picture in album}
    assert len(script.enrolment) == len(sizes) - 1
    assert all(script.enrolment.values())
    assert all(event.frames and not enrolled & set(event.frames) for event in script.events)
    assert [event.pet for event in script.events[-3:]] == [None] * 3


def test_a_folder_needs_two_dogs_with_readable_photos(tmp_path):
    for dog, data in {"Rex": photo("Rex"), "Ghost": b"nothing"}.items():
        (tmp_path / dog).mkdir()
        (tmp_path / dog / "1.jpg").write_bytes(data)
    with pytest.raises(Invalid, match="two or more dogs"):
        folder_albums(tmp_path)
