"""Settings of the test process."""

import gc

import pytest

from fracas.encounters.estimate_cache import SHARED_ESTIMATES
from fracas.encounters.sheet_cache import BUILT_SHEETS

# By default the collector runs every 700 allocations, which is slow with so many objects.
GC_ALLOCATION_THRESHOLD = 50_000


def pytest_configure():
    gc.set_threshold(GC_ALLOCATION_THRESHOLD)


def pytest_collection_finish():
    """Exclude the imported modules and the test items from every later garbage collection."""
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def isolate_cache_directory(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def clear_definition_caches():
    """Some tests modify an ability or patch a rule, which must not reach later tests."""
    BUILT_SHEETS.clear()
    SHARED_ESTIMATES.clear()
