import pytest


@pytest.fixture(autouse=True, scope="session")
def offline():
    """No test reaches a data host, or writes into the output folder of a run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IRVIS_OFFLINE", "1")
        for name in ("IRVIS_OUT", "IRVIS_DASK"):
            patch.delenv(name, raising=False)
        yield
