"""Puts the files that `capture` wrote in the order of its manifest."""

import os
from functools import partial

from irparse.dumps.entry import Dump, Entry, Excerpt, Failure, Skipped
from irparse.dumps.manifest import FILE_NAME, Manifest


def apply_manifest(dump: Dump, folder: str, manifest: Manifest) -> None:
    """Replace the entries of the files that it lists with its steps. One file can serve several steps."""
    listed = {os.path.join(folder, step.file) for step in manifest.steps}
    by_path = {entry.path: entry for entry in reversed(dump.entries) if entry.path in listed}
    linker = next((entry.linker for entry in by_path.values() if entry.linker), None)
    dump.entries = [entry for entry in dump.entries if entry.path not in listed]
    dump.skipped = [s for s in dump.skipped if s.failed or s.path not in listed]
    for position, step in enumerate(manifest.steps):
        path = os.path.join(folder, step.file)
        found = by_path.get(path)
        problem = "the capture manifest lists this file, but it is missing or holds no IR" if step.file else None
        read = found.read if found else partial(Excerpt, "", 1, manifest.empty_format, problem)
        dump.entries.append(Entry(
            path, read, step.pass_name, step.when, step.label, chain=(folder,), linker=linker,
            order=(folder, 4, position), follows=manifest.every_pass, seconds=step.seconds, depth=step.depth,
            bindings=step.bindings,
        ))  # fmt: skip


def note_endings(dump: Dump, manifests: dict[str, Manifest]) -> None:
    """Mark all that lies in or under the folder of a capture that did not finish. The innermost one tells why."""
    for folder, manifest in sorted(manifests.items(), reverse=True):
        if not (manifest.unfinished or manifest.running):
            continue
        cause = manifest.unfinished or "the capture ends in the middle of a pass"
        ended = next((step.pass_name for step in reversed(manifest.steps) if step.when == "after"), None)
        failure = Failure(os.path.join(folder, FILE_NAME), len(manifest.steps) + 1, cause, manifest.running, ended)
        inside = [entry for entry in dump.entries if entry.path.startswith(os.path.join(folder, ""))]
        for entry in inside:
            own = entry.failure
            if own is None:
                entry.failure = failure
            elif not own.path.endswith(FILE_NAME) and not own.cause.startswith("the capture"):
                entry.failure = own._replace(cause=f"{cause}, and {own.cause}")
        if not inside:
            dump.skipped.append(Skipped(failure.path, f"{cause} before it dumped any IR here", failed=True))
