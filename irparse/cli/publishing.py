"""The commands that write files: `irparse report`, `export` and `capture`."""

import os
from argparse import Namespace

from irparse.capture.capturing import capture_command
from irparse.cli import terminal
from irparse.cli.differences import pass_diff
from irparse.cli.reading import one_snapshot, open_run, warn_of_damage, warn_of_snapshots
from irparse.errors import Error
from irparse.report import exports, page


def report(options: Namespace) -> int:
    run = open_run(options.path, options)
    content = page.write_report(run, options.output, None, lambda s: terminal.progress(s, len(s), "Reading passes"))
    warn_of_snapshots(run, content.incomplete)
    terminal.warn(f"wrote {options.output}")
    return 0


def export(options: Namespace) -> int:
    snapshot = one_snapshot(open_run(options.path, options), options)
    exports.export(pass_diff(snapshot) if options.pass_name else snapshot, options.output)
    warn_of_damage([snapshot.module])
    return 0


def capture(options: Namespace) -> int:
    command = options.command[1:] if options.command[:1] == ["--"] else options.command
    if not command:
        raise Error("give the command after --, as in: irparse capture -o dumps -- python model.py")
    before, after = (
        [n.strip() for names in given for n in names.split(",") if n.strip()]
        for given in (options.before, options.after)
    )
    status = capture_command(command, options.output, before, after)
    if any(files for _, _, files in os.walk(options.output)):
        terminal.warn(f"captured to {options.output}; see `irparse passes {options.output}`")
    else:
        terminal.warn(
            "warning: nothing was captured: the command ran no TVM or XLA pass"
            + " of those names" * bool(before or after)
        )
    return status
