"""What the tests, and the examples in the package's docstrings, have in common."""

from collections.abc import Iterator

import pytest

from irvis.study.page import record_for


@pytest.fixture(autouse=True, scope="session")
def offline() -> Iterator[None]:
    """Keep every test from reaching a data host, and from writing into a run's output folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IRVIS_OFFLINE", "1")
        for name in ("IRVIS_OUT", "IRVIS_DASK"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def empty_record() -> None:
    """Keep what one test's page has recorded from the next test's page."""
    record_for.cache_clear()
