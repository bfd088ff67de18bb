"""Puts the report together as one HTML file."""

import hashlib
import html
import os
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path

from irparse.analysis.compare import Comparison
from irparse.analysis.profile.join import Profile, read_profile
from irparse.errors import Error, WrongType
from irparse.gate.results import CheckResult
from irparse.output.dump_paths import relative_to_dumps
from irparse.output.files import write_atomically
from irparse.output.guard import check_outputs
from irparse.report import scripts
from irparse.report.answers import Answers
from irparse.report.checks import check_data
from irparse.report.comparison import add_differences, comparison_data, run_names, skipped_in, timelines_of
from irparse.report.content import Content
from irparse.report.schema import ComparisonData, Index
from irparse.report.store import packed
from irparse.run.run import Run
from irparse.text import printable

_ASSETS = Path(__file__).parent / "assets"
_Path = str | os.PathLike[str]
_Profiles = _Path | tuple[_Path, _Path] | list[_Path] | None


def report(
    subject: Run | Comparison, path: _Path, *, check: CheckResult | None = None, profile: _Profiles = None
) -> None:
    """Write one HTML file that opens offline. With `check`, it opens at that result.

    `profile` is a profiler's trace or a CSV of kernel times, and for a comparison a pair of them.
    """
    write_report(subject, path, check, profile)


def write_report(subject: Run | Comparison, path: _Path, check: CheckResult | None, profile: _Profiles) -> Content:
    """Write the report."""
    if isinstance(subject, Comparison):
        sources = subject.sources
        check_outputs(path, [sources, profile])
        profiles = _read_profiles(profile, 2)
        content = Content(" → ".join(run_names(subject)), timelines_of(subject))
        run, unread, comparison = None, [], comparison_data(subject, content)
    elif isinstance(subject, Run):
        sources = (subject.source,)
        check_outputs(path, [sources, profile])
        profiles = _read_profiles(profile, 1)
        content = Content(os.path.basename(os.path.abspath(subject.path)), [subject.timelines])
        run, unread, comparison = subject, [f"{s.path}: {s.reason}" for s in subject.skipped if s.failed], None
    else:
        raise WrongType(f"a Run or a Comparison is needed, not {type(subject).__name__}")
    checked = None if check is None else check_data(check, run, content)
    answers = Answers(content)
    with content.adding_passes():
        main = _add_answers(subject, comparison, profiles, answers, content)
    index = content.index(main, unread, comparison, checked)
    _shorten_paths(index, relative_to_dumps(sources))
    write_atomically(path, _page(index, content.store.close()))
    return content


def _add_answers(
    subject: Run | Comparison,
    comparison: ComparisonData | None,
    profiles: list[Profile | None],
    answers: Answers,
    content: Content,
) -> int:
    """Return the timeline to open on."""
    if isinstance(subject, Run):
        return content.numbers[answers.add_run(subject, profiles[0])]
    for number, timelines in enumerate(timelines_of(subject)):
        answers.add(timelines, skipped_in(subject, number), profiles[number])
    assert comparison is not None
    add_differences(comparison, subject, answers, content)
    return 0


def _shorten_paths(index: Index, relative: Callable[[str], str]) -> None:
    """A report is passed around, so it names no folder above the dump."""
    lists = [index["files"], index["unread"]]
    for timeline in index["timelines"]:
        timeline["unfinished"] = timeline["unfinished"] and relative(timeline["unfinished"])
        for key in ("advice", "cost", "memory"):
            if isinstance(why := timeline[key], str):
                timeline[key] = relative(why)
        lists += (step["diagnostics"] for step in timeline["steps"])
    if comparison := index["comparison"]:
        lists += (comparison["caveats"], comparison["unread"])
    for rule in index["check"]["rules"] if index["check"] else ():
        rule["message"] = relative(rule["message"])
    for texts in lists:
        texts[:] = map(relative, texts)


def _read_profiles(given: _Profiles, runs: int) -> list[Profile | None]:
    if given is None:
        return [None] * runs
    paths = given if isinstance(given, tuple | list) else [given]
    if len(paths) != runs:
        raise Error("give one profile for each dump")
    return [read_profile(path) for path in paths]


def _page(index: Index, store: bytes) -> str:
    script = scripts.joined(_ASSETS / "scripts")
    parts = {
        "STYLE": "".join(path.read_text(encoding="utf-8") for path in sorted((_ASSETS / "styles").glob("*.css"))),
        "HASH": b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "SCRIPT": script,
        # All text from the dump is inside base64, where it can close no tag.
        "INDEX": b64encode(packed(index)).decode(),
        "STORE": b64encode(store).decode(),
        "TITLE": html.escape(printable(index["title"])),
    }
    pieces = (_ASSETS / "page.html").read_text(encoding="utf-8").split("@@")
    return "".join(parts[piece] if at % 2 else piece for at, piece in enumerate(pieces))
