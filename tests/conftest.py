import functools
import gc
import itertools
import os

import pytest
from hypothesis import settings
from support import SAMPLES

import irparse
import irparse.cli

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A fault of ours must fail a test, not pass as a clean error.
os.environ["IRPARSE_TRACEBACK"] = "1"
for variable in ("COLUMNS", "FORCE_COLOR", "TTY_COMPATIBLE"):
    os.environ.pop(variable, None)
# Thousands of commands and graphs share this process. Each of these two saves a tenth of its time.
irparse.cli.build_parser = functools.cache(irparse.cli.build_parser)
gc.set_threshold(20_000)
_numbers = itertools.count()


@pytest.fixture(scope="session", autouse=True)
def _shared_cache_folder(tmp_path_factory):
    """For the fixtures that outlive a test. No test may touch the user's own cache."""
    os.environ["IRPARSE_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))
    os.environ.pop("IRPARSE_CACHE_MIB", None)


@pytest.fixture(autouse=True)
def cache_folder(_shared_cache_folder, tmp_path_factory):
    """Each test starts with no cache, so that none is answered from another's."""
    shared, folder = os.environ["IRPARSE_CACHE_DIR"], tmp_path_factory.getbasetemp() / "caches" / str(next(_numbers))
    os.environ["IRPARSE_CACHE_DIR"] = str(folder)
    yield folder
    os.environ["IRPARSE_CACHE_DIR"] = shared


@pytest.fixture(scope="session")
def tvm_run():
    return irparse.load(SAMPLES / "tvm_mlp")


@pytest.fixture(scope="session")
def xla_run():
    return irparse.load(SAMPLES / "xla_mlp")
