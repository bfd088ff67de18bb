"""What a check found. It is plain data, so that it can come back from another process."""

import html
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from irparse.run.snapshot import INPUT
from irparse.text import plural, printable

Status = Literal["passed", "improved", "failed", "error"]


@dataclass(frozen=True)
class Offender:
    """An operation that counts towards a broken rule."""

    name: str
    function: str | None
    file: str | None
    line: int | None
    source_file: str | None
    source_line: int | None
    pass_name: str | None
    """The pass that brought it in, or `(input)`."""
    note: str = ""
    scope: str | None = None
    """Its layer."""
    kernel: str | None = None
    pass_run: int | None = None
    """Which run of that pass it was, from 1, if the pass ran more than once."""
    new: bool | None = None
    """Whether the baseline lacks it. None if that cannot be told."""
    inferred: bool = False
    """Its source is that of an operation which it serves."""

    def __str__(self) -> str:
        mark = "" if self.new is None else "new: " if self.new else "as before: "
        parts = [f"{mark}{self.name}{f' in {self.function}' if self.function else ''} at {self.file}:{self.line}"]
        if self.kernel and self.kernel != self.function:
            parts.append(f"kernel {self.kernel}")
        if self.scope:
            parts.append(f"layer {self.scope}")
        if self.source_file:
            line = f":{self.source_line}" if self.source_line else ""
            note = " (inferred)" if self.inferred else ""
            parts.append(f"from {self.source_file}{line}{note}")
        if self.pass_name:
            name = f"{self.pass_name}#{self.pass_run}" if self.pass_run else self.pass_name
            parts.append("already in the input" if self.pass_name == INPUT else f"brought in by {name}")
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
    pass_run: int | None = None
    """Which run of that pass it was, from 1, if the pass ran more than once and the dump tells."""
    outdated: bool = False
    """The baseline's value was measured in another way, and has to be renewed."""
    unlisted: list[Offender] = field(default_factory=list, repr=False)
    """The `more_offenders`, without their passes. Only the HTML report shows them."""
    unlisted_causes: dict[str, list[str]] = field(default_factory=dict, repr=False)
    """What a cause such as "and 3 more grew" stands for. Only the HTML report shows it."""

    @property
    def title(self) -> str:
        """The rule and the module."""
        return f"{self.rule} [{self.module}]" if self.module else self.rule

    def details(self) -> list[str]:
        """The lines that follow its message."""
        more = [f"and {self.more_offenders:,} more"] if self.more_offenders else []
        return [*self.causes, *map(str, self.offenders), *more]

    def as_text(self, title: str) -> str:
        """Return its status, a title, its message and its details as lines."""
        lines = (f"{self.status.upper()} {title}: {self.message}", *(f"  {line}" for line in self.details()))
        return "\n".join(map(printable, lines))

    def __str__(self) -> str:
        return self.as_text(self.title)


@dataclass(repr=False)
class CheckResult:
    """The results of all rules. It is true if every rule holds."""

    results: list[RuleResult]

    @property
    def ok(self) -> bool:
        """Whether every rule was checked, and holds."""
        return self.exit_status == 0

    @property
    def failures(self) -> list[RuleResult]:
        """The rules that were broken, and those that could not be checked."""
        return [result for result in self.results if result.status in ("failed", "error")]

    @property
    def exit_status(self) -> int:
        """0 if every rule holds, 2 if one could not be checked, and else 1.

        A broken rule goes before an outdated entry, whose advice to renew the baseline would hide it.
        """
        broken = any(result.status == "failed" for result in self.results)
        statuses = {result.status for result in self.results if not (broken and result.outdated)}
        return 2 if "error" in statuses else int(broken)

    def __bool__(self) -> bool:
        return self.ok

    def notable(self) -> Iterator[tuple[str, RuleResult]]:
        """The results that have something to say, with their titles. Rules that share one message give one result."""
        alike: dict[object, list[RuleResult]] = {}
        for at, result in enumerate(self.results):
            if result.status != "passed" or result.outdated:
                key = (result.module, result.status, result.message) if result.status in ("error", "passed") else at
                alike.setdefault(key, []).append(result)
        for first, *others in alike.values():
            rules = f"{first.rule} and {plural(len(others), 'more rule')}" if others else first.rule
            yield f"{rules} [{first.module}]" if first.module else rules, first

    @property
    def tally(self) -> str:
        """One line that sums it up."""
        counts = {status: sum(r.status == status for r in self.results) for status in ("failed", "error", "improved")}
        parts = (f"{counts['failed']} broken", f"{counts['error']} not checked", f"{counts['improved']} improved")
        said = [part for part, count in zip(parts, counts.values(), strict=True) if count]
        outdated = "; the baseline needs an update" if any(result.outdated for result in self.results) else ""
        return f"{plural(len(self.results), 'check')}: {', '.join(said) or 'all hold'}{outdated}"

    def to_dict(self) -> dict[str, Any]:
        """Return what `--format json` prints."""
        results = [asdict(replace(result, unlisted=[])) for result in self.results]
        for result in results:
            del result["unlisted"], result["unlisted_causes"]
        return {"ok": self.ok, "exit_status": self.exit_status, "results": results}

    def __str__(self) -> str:
        return "\n".join([*(result.as_text(title) for title, result in self.notable()), self.tally])

    def __repr__(self) -> str:
        return f"<CheckResult {self.tally}>"

    def to_html(self) -> str:
        """Return a table with a row for each result."""

        def cell(*lines: str) -> str:
            return f'<td style="text-align: left">{"<br>".join(html.escape(printable(line)) for line in lines)}</td>'

        rows = "".join(
            f"<tr>{cell(r.status)}{cell(r.rule)}{cell(r.module or '')}"
            f"{cell(*r.message.splitlines(), *r.details())}</tr>"
            for r in self.results
        )
        head = "<tr><th>status</th><th>rule</th><th>module</th><th>result</th></tr>"
        return f"<table><caption>{self.tally}</caption>{head}{rows}</table>"

    _repr_html_ = to_html
