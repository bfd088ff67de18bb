import os

import pytest
from hypothesis import settings
from support import SAMPLES

import irparse

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A fault of ours must fail a test, not pass as a clean error.
os.environ["IRPARSE_TRACEBACK"] = "1"
for variable in ("COLUMNS", "FORCE_COLOR", "TTY_COMPATIBLE"):
    os.environ.pop(variable, None)


@pytest.fixture(scope="session")
def tvm_run():
    return irparse.load(SAMPLES / "tvm_mlp")


@pytest.fixture(scope="session")
def xla_run():
    return irparse.load(SAMPLES / "xla_mlp")
