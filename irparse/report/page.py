"""Puts the report together as one HTML file."""

import hashlib
import html
import os
from base64 import b64encode
from pathlib import Path

from irparse.gate.results import CheckResult
from irparse.output.files import write_atomically
from irparse.report.content import Content, Watcher, title_of
from irparse.report.store import packed
from irparse.run.compare import Comparison
from irparse.run.run import Run
from irparse.text import printable

_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = ("base.js", "chart.js", "code.js", "drawing.js", "app.js")


def report(subject: Run | Comparison, path: str | os.PathLike[str], *, check: CheckResult | None = None) -> None:
    """Write one HTML file that opens offline. With `check`, it opens at the first rule that was broken."""
    write_report(subject, path, check, iter)


def write_report(
    subject: Run | Comparison, path: str | os.PathLike[str], check: CheckResult | None, watch: Watcher
) -> Content:
    if isinstance(subject, Comparison):
        content = Content("comparison")
        content.add_comparison(subject)
    else:
        content = Content(title_of(subject.path))
        content.add_run(subject, watch)
    if check is not None:
        content.add_check(check)
    write_atomically(path, _page(content))
    return content


def _page(content: Content) -> str:
    index = content.index()
    script = '"use strict";\n' + "\n".join((_ASSETS / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    # All text from the dump is inside base64, where it can close no tag.
    blobs = (b64encode(blob).decode() for blob in (packed(index), *content.store.blobs))
    parts = {
        "STYLE": (_ASSETS / "style.css").read_text(encoding="utf-8"),
        "HASH": b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "SCRIPT": script,
        "DATA": "\n".join(f'<script type="application/octet-stream">{blob}</script>' for blob in blobs),
        "TITLE": html.escape(printable(index["title"])),
    }
    pieces = (_ASSETS / "page.html").read_text(encoding="utf-8").split("@@")
    return "".join(parts[piece] if at % 2 else piece for at, piece in enumerate(pieces))
