"""What a check found. It is plain data, so that it can come back from another process."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from irparse.run.snapshot import INPUT
from irparse.text import plural, printable

Status = Literal["passed", "improved", "failed", "error"]


@dataclass(frozen=True)
class Offender:
    name: str
    function: str | None
    file: str | None
    line: int | None
    source_file: str | None
    source_line: int | None
    pass_name: str | None
    """The pass that brought it in, or `(input)`."""
    note: str = ""

    def __str__(self) -> str:
        parts = [f"{self.name}{f' in {self.function}' if self.function else ''} at {self.file}:{self.line}"]
        if self.source_file:
            parts.append(f"from {self.source_file}{f':{self.source_line}' if self.source_line else ''}")
        if self.pass_name:
            parts.append("already in the input" if self.pass_name == INPUT else f"brought in by {self.pass_name}")
        return ", ".join(filter(None, (*parts, self.note)))


@dataclass
class RuleResult:
    """One rule on one module."""

    rule: str
    module: str | None
    status: Status
    message: str
    expected: str | None = None
    found: int | float | str | None = None
    baseline: int | float | str | None = None
    pass_name: str | None = None
    """The pass that is most to blame, or `(input)`."""
    causes: list[str] = field(default_factory=list)
    offenders: list[Offender] = field(default_factory=list)
    more_offenders: int = 0
    run: str = ""
    snapshot: int | None = None

    @property
    def title(self) -> str:
        return f"{self.rule} [{self.module}]" if self.module else self.rule

    def details(self) -> list[str]:
        more = [f"and {self.more_offenders:,} more"] if self.more_offenders else []
        return [*self.causes, *map(str, self.offenders), *more]

    def __str__(self) -> str:
        lines = (f"{self.status.upper()} {self.title}: {self.message}", *(f"  {line}" for line in self.details()))
        return "\n".join(map(printable, lines))


@dataclass(repr=False)
class CheckResult:
    """It is true if every rule holds."""

    results: list[RuleResult]

    @property
    def ok(self) -> bool:
        return self.exit_status == 0

    @property
    def failures(self) -> list[RuleResult]:
        """The rules that were broken, and those that could not be checked."""
        return [result for result in self.results if result.status in ("failed", "error")]

    @property
    def exit_status(self) -> int:
        statuses = {result.status for result in self.results}
        return 2 if "error" in statuses else int("failed" in statuses)

    def __bool__(self) -> bool:
        return self.ok

    @property
    def tally(self) -> str:
        counts = {status: sum(r.status == status for r in self.results) for status in ("failed", "error", "improved")}
        parts = (f"{counts['failed']} broken", f"{counts['error']} not checked", f"{counts['improved']} improved")
        said = [part for part, count in zip(parts, counts.values(), strict=True) if count]
        return f"{plural(len(self.results), 'check')}: {', '.join(said) or 'all hold'}"

    def to_dict(self) -> dict[str, Any]:
        return {"ok": self.ok, "exit_status": self.exit_status, "results": [asdict(result) for result in self.results]}

    def __str__(self) -> str:
        return "\n".join([*(str(result) for result in self.results if result.status != "passed"), self.tally])

    def __repr__(self) -> str:
        return f"<CheckResult {self.tally}>"
