"""Finds the dialect that answers for an operation."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from irparse.graph.piece import FUNCTION, MODULE, OPAQUE, Form, Ref
from irparse.graph.program import Program
from irparse.graph.site import Site
from irparse.knowledge.loop_nests import Schedules
from irparse.knowledge.meanings import STRUCTURE, UNKNOWN_ON_ARRAYS, Exchange, Meaning, Rule, unknown
from irparse.knowledge.registry import Topic
from irparse.knowledge.signatures import Signature

Argument = Ref | int | float | str
"""An operand, a number, or the text of any other literal."""


@dataclass(frozen=True)
class Dialect:
    """What the operations of one prefix mean."""

    prefix: str
    """What its operations' names have before the first dot. Several dialects may share one."""
    operations: Mapping[str, Meaning | Rule]
    """The meanings, by the name without its prefix."""
    formats: tuple[str, ...] = ()
    """If any are given, it answers only in these, and there before the dialects that give none."""
    family: Callable[[str], Meaning | Rule | None] | None = None
    """Answers for names that are made by rule, such as in-place or versioned forms. None leaves a name unknown."""
    start_suffix: str = ""
    """What turns an operation's name into that of its asynchronous start."""
    closed: bool = False
    """The tables list every operation that it has, so a rule on any other name is a mistake."""
    arguments: Callable[[Site], Iterable[Argument]] | None = None
    """Reads an operation's arguments, where literals stand between its operands, such as the 32 in `i * 32`."""
    wrapped: Callable[[Form], str | None] | None = None
    """Names the operator that an operation only runs, if it does. A selector finds it under both names."""
    axes: Callable[[Site, Exchange, Program], tuple[str, ...] | None] | None = None
    """Finds a collective on the mesh of the program that its compilation started from."""
    signature: Callable[[Program], Signature | None] | None = None
    """Reads the arguments of a program's entry function. It answers None for another compiler's program."""
    schedules: Schedules | None = None


DIALECTS: Topic[Dialect] = Topic("dialects")

_IN_EVERY_FORMAT: dict[str, Meaning] = {MODULE: STRUCTURE, FUNCTION: STRUCTURE, OPAQUE: UNKNOWN_ON_ARRAYS}
_LONGEST_NAME = 200


@cache
def _by_prefix() -> dict[str, list[Dialect]]:
    found: dict[str, list[Dialect]] = {}
    for dialect in sorted(DIALECTS, key=lambda dialect: not dialect.formats):
        found.setdefault(dialect.prefix, []).append(dialect)
    return found


@lru_cache(maxsize=1 << 13)
def listed(format: str | None, name: str) -> Meaning | Rule | None:
    """What the tables say of a name, in one format or in any."""
    prefix, _, rest = name.partition(".")
    if len(name) >= _LONGEST_NAME:
        return None
    for dialect in _by_prefix().get(prefix, ()):
        answers = not dialect.formats or format is None or format in dialect.formats
        if answers and (found := dialect.operations.get(rest) or (dialect.family and dialect.family(rest))):
            return found
    return _IN_EVERY_FORMAT.get(name)


def _dialects_of(name: str) -> Sequence[Dialect]:
    return _by_prefix().get(name.partition(".")[0], ())


def arguments_of(site: Site) -> tuple[Argument, ...]:
    """Return an operation's operands, with its literals between them in the printed order."""
    read = next((dialect.arguments for dialect in _dialects_of(site.name) if dialect.arguments), None)
    return tuple(read(site)) if read else site.node.operands


def may_wrap(name: str) -> bool:
    """Whether an operation of this name may have a `wrapped_name`."""
    return any(dialect.wrapped for dialect in _dialects_of(name))


def wrapped_name(form: Form) -> str | None:
    """Return the name of the operator that an operation only runs, if it does."""
    return next((dialect.wrapped(form) for dialect in _dialects_of(form.name) if dialect.wrapped), None)


def with_axes(site: Site, exchange: Exchange, start: Callable[[], Program]) -> Exchange:
    """Fill in a collective's axes from the mesh of the input, which is read only if they are missing."""
    for dialect in _dialects_of(site.name):
        if exchange.axes is None and dialect.axes:
            exchange = exchange._replace(axes=dialect.axes(site, exchange, start()))
    return exchange


def is_dialect(prefix: str) -> bool:
    """Whether any compiler lists this prefix."""
    return prefix in _by_prefix()


def start_names(name: str) -> list[str]:
    """The names that the asynchronous start of an operation would have."""
    return [name + d.start_suffix for d in _dialects_of(name) if d.start_suffix]


def plain_name(name: str) -> str:
    """Return the name of the operation that an asynchronous start stands for. Any other name stays as it is."""
    for dialect in _dialects_of(name):
        name = name.removesuffix(dialect.start_suffix)
    return name


def is_closed(prefix: str) -> bool:
    """Whether the tables list every operation of this prefix."""
    return any(dialect.closed for dialect in _by_prefix().get(prefix, ()))


def listed_categories(prefixes: Iterable[str]) -> set[str]:
    """Return the categories that these dialects' tables give by name alone."""
    rows = (row for prefix in prefixes for each in _by_prefix().get(prefix, ()) for row in each.operations.values())
    return {row.category for row in rows if isinstance(row, Meaning)}


def meaning_of(site: Site) -> Meaning:
    """Look an operation up in the tables, without a user's descriptions."""
    found = listed(site.program.format, site.node.form.name) or unknown
    return found if isinstance(found, Meaning) else found(site)
