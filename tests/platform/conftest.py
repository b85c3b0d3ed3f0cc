import pytest

from tests.running import Up


@pytest.fixture(scope="session")
def up(tmp_path_factory):
    """It is slow to start, so the tests share one."""
    platform = Up(tmp_path_factory.mktemp("a home"))
    try:
        platform.start()
        yield platform
    finally:
        platform.stop()
