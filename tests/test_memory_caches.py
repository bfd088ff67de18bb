"""The caches forget, keep what neighbouring snapshots share, and give threads the answers that one thread gets."""

import gc
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import MODULES, ROOT

import irparse
from irparse import cache
from irparse.cache import BudgetShare, Cache, Lease, collector_paused
from irparse.reading.driver import Outlines, memoized

THREADS = 32


@pytest.fixture
def small(monkeypatch):
    """A cache whose generations hold ten entries, or a hundred under a lease."""
    for name, value in {"BUDGET": 20, "LEASED_BUDGET": 200, "_leases": set(), "_shares": []}.items():
        monkeypatch.setattr(cache, name, value)
    return Cache(BudgetShare(1), lambda key, size: size)


def test_what_is_not_used_again_is_dropped(small):
    small.keep("used", 1)
    small.keep("unused", 1)
    for number in range(50):
        small.keep(number, 1)
        assert small.find("used")
    assert small.find("unused") is small.find(20) is None
    assert small.find(49)


def test_an_entry_larger_than_the_budget_is_not_kept(small):
    small.keep("small", 1)
    assert small.keep("huge", 11) == 11
    assert (small.find("huge"), small.find("small")) == (None, 1)


def test_the_budget_grows_only_while_a_lease_is_alive(small):
    lease = Lease()
    copy = pickle.loads(pickle.dumps(lease))
    for number in range(90):
        small.keep(number, 1)
    del lease
    assert small.find(0)
    del copy
    assert not any(small.find(number) for number in range(90))


def test_errors_are_not_remembered():
    calls = []

    @memoized
    def number(text):
        calls.append(text)
        return int(text)

    for _ in range(2):
        assert number("0") == 0
        with pytest.raises(ValueError, match="invalid literal"):
            number("x")
    assert calls == ["0", "x", "x"]


def test_an_outline_is_shared_only_where_the_grammar_finds_the_same_names():
    outlines = Outlines(lambda line: (line, line.split()[1:]))
    assert outlines.read("neg _", ["wrong"], "neg a") == ("neg a", ["a"])
    assert outlines.read("neg _", ["b"], "neg b") == ("neg b", ["b"])
    assert outlines.read("neg _", ["c"], "neg c") == ("neg b", ["c"])


def test_snapshots_share_the_functions_that_they_print_alike():
    text = MODULES["hlo"][1].read_text()
    old, new = (irparse.parse(text.replace("HloModule ", f"HloModule {name}")).program for name in "ab")
    assert old is not new and len(old.placements) > 1
    assert old.pieces[1:] == new.pieces[1:]


HELD = """
import gc, tracemalloc, irparse
from irparse import cache

def module(seed):
    body = "".join(
        f"  v{seed}.{n + 1} = f32[{seed},{n % 20}] add(v{seed}.{n}, v{seed}.0), metadata={{op_name=\\"f/{n}\\"}}\\n"
        for n in range(300)
    )
    return f"HloModule m\\n\\nENTRY main {{\\n  v{seed}.0 = f32[] parameter(0)\\n{body}}}\\n"

cache.BUDGET = 2 << 20
irparse.parse(module(0)).stats()
tracemalloc.start()
for seed in range(1, 40):
    parsed = irparse.parse(module(seed))
    assert parsed.complete and parsed.fingerprint and parsed.stats() and all(op.users is not None for op in parsed.walk())
del parsed
gc.collect()
print(tracemalloc.get_traced_memory()[0] / cache.BUDGET)
"""


def test_dropped_modules_leave_no_more_than_the_budget_behind():
    held = subprocess.run([sys.executable, "-c", HELD], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert 0.1 < float(held) <= 1


def in_threads(work):
    barrier = threading.Barrier(THREADS)

    def run(_):
        barrier.wait()
        return work()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(THREADS) as pool:
            return list(pool.map(run, range(THREADS)))
    finally:
        sys.setswitchinterval(interval)


def forget():
    for share in cache._shares:
        for entries in share.caches * 2:
            entries.age()


def answers(module):
    links = [
        ([user.id for user in op.users], op.parent and op.parent.id, op.category, op.source) for op in module.walk()
    ]
    return links, module.fingerprint, module.stats(), module.op_counts(), sorted(module.to_networkx().edges)


@pytest.mark.parametrize("format", MODULES)
def test_threads_that_ask_one_module_get_the_same_answers(format):
    text = MODULES[format][0].read_text()
    expected = answers(irparse.parse(text))
    forget()
    module = irparse.parse(text)
    assert in_threads(lambda: answers(module)) == [expected] * THREADS


@pytest.mark.parametrize("format", MODULES)
def test_threads_parse_while_the_caches_forget(format, monkeypatch):
    text = MODULES[format][0].read_text()
    expected = irparse.parse(text).fingerprint
    forget()
    monkeypatch.setattr(cache, "BUDGET", 1 << 18)
    monkeypatch.setattr(cache, "LEASED_BUDGET", 1 << 18)
    assert in_threads(lambda: irparse.parse(text).fingerprint) == [expected] * THREADS
    assert gc.isenabled()


def test_the_collector_runs_again_when_the_last_pause_ends():
    first, second = collector_paused(), collector_paused()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert not gc.isenabled()
    second.__exit__(None, None, None)
    assert gc.isenabled()
