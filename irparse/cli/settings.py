"""What `--rules` and `--no-cache` put in force. Importing this imports no reader."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from irparse.store.results import Results, results_for


@contextmanager
def descriptions_in_force(options: Namespace) -> Iterator[None]:
    """Those of `--rules`, or else of the rules file in this directory."""
    from irparse.gate.rules import find_descriptions
    from irparse.views.descriptions import describing

    with describing(find_descriptions(options.rules)):
        yield


def cached_results(path: str | tuple[str, ...], options: Namespace) -> Results | None:
    """The dump's part of the cache, if it has one and the options allow that."""
    return results_for(path, options.ir) if options.cache else None
