"""One thing to fix."""

from typing import Any, NamedTuple

from irparse.views.source_labels import file_name


class Finding(NamedTuple):
    """What is wrong, where, what it costs, and what to change. What is not known is None."""

    kind: str
    summary: str
    advice: str
    seconds_saved: float | None
    bytes_saved: int | None
    """Bytes of memory for the kinds about memory, and else bytes that are read, written or sent."""
    kernel: str | None
    path: str | None
    line: int | None
    """The line of the dump's file `path`."""
    scope: str | None
    source_file: str | None
    source_line: int | None
    inferred: bool
    """The operation has no source of its own, and the place is that of what it serves."""
    value: float = 0.0
    """What findings are ranked by: about the share of the program's time that is at stake."""
    others: tuple[str, ...] = ()
    """The further cases that its summary counts."""

    @property
    def identity(self) -> tuple[str, str | None, int | str | None]:
        """What stays the same in another run of the model."""
        return self.kind, file_name(self.source_file), self.source_line or self.scope

    def to_dict(self) -> dict[str, Any]:
        """Return it ready for `json.dumps`."""
        return {column: getattr(self, column) for column in COLUMNS}


COLUMNS = Finding._fields[:-2]
