"""The traces that `jax.profiler` and TensorFlow's profiler write, as Chrome's JSON or as an XSpace."""

import gzip
import json
import re
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from irparse.bindings import isolation
from irparse.bindings.tasks import load
from irparse.compilers.xla.bindings import INSTALL_JAXLIB, JAXLIB
from irparse.errors import Error
from irparse.knowledge.profiles import NO_TIME, Profiler, Recording, Timing
from irparse.limits import MAX_SNAPSHOT

_JSON = (".json.gz", ".json")
_XSPACE = ".xplane.pb"
_PROGRAM = re.compile(r"(.*)\((\d++)\)")
_INSTRUCTION = re.compile(r"%?([\w.\-]*+)")
_MOST_EVENTS = 1_000_000
"""XLA writes no more than this many to the JSON, and drops the later ones."""


class _Event(NamedTuple):
    device: object
    thread: str
    name: str
    start: float
    microseconds: float
    args: dict[str, Any]


def _read(path: Path) -> list[Recording] | None:
    files = _files_of_latest_run(path) if path.is_dir() else [path] * path.name.endswith((*_JSON, _XSPACE))
    if not files:
        return None
    recordings = [recording for file in files for recording in _recordings(list(_events(file)))]
    if not recordings:
        raise Error(f"{files[0]}: the trace holds no kernel of XLA; run the compiled function while the trace is on")
    return recordings


def _files_of_latest_run(folder: Path) -> list[Path]:
    """One for each host. Runs are named by their time."""
    spaces = {str(file).removesuffix(_XSPACE): file for file in folder.rglob(f"*{_XSPACE}")}
    texts = {str(file).partition(".trace.json")[0]: file for file in folder.rglob("*.trace.json*")}
    files = [*(spaces | texts).values()]
    latest = max((file.parent for file in files), default=None)
    return sorted(file for file in files if file.parent == latest)


def _events(file: Path) -> Iterator[_Event]:
    try:
        if file.name.endswith(_XSPACE):
            return _from_xspace(file)
        with (gzip.open if file.suffix == ".gz" else open)(file, "rb") as stream:
            data = json.loads(stream.read(2 * MAX_SNAPSHOT))
        events = data["traceEvents"] if isinstance(data, dict) else data
        whole = file.with_name(file.name.partition(".trace.json")[0] + _XSPACE)
        if len(events) >= _MOST_EVENTS:
            if whole.is_file():
                return _from_xspace(whole)
            raise Error(f"{file}: XLA cut this trace off at {_MOST_EVENTS:,} events; give its {_XSPACE} instead")
        return iter(list(_from_json(events)))
    except (OSError, EOFError, zlib.error) as error:
        raise Error(f"{file}: {getattr(error, 'strerror', None) or error}") from None
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise Error(f"{file}: this is not a trace of XLA's profiler, or it is damaged ({error})") from None


def _from_json(events: list[dict[str, Any]]) -> Iterator[_Event]:
    threads = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e.get("name") == "thread_name"}
    for e in (event for event in events if event.get("ph") == "X"):
        thread = threads.get((e.get("pid"), e.get("tid")), "")
        yield _Event(
            e.get("pid"), thread, str(e["name"]), float(e["ts"]), float(e.get("dur", 0)), dict(e.get("args", {}))
        )


def _from_xspace(file: Path) -> Iterator[_Event]:
    if not JAXLIB.installed:
        raise Error(f"{file}: reading it needs jaxlib ({INSTALL_JAXLIB}); the trace.json.gz beside it does not")
    try:
        return map(_Event._make, json.loads(isolation.run(JAXLIB, print_xspace, file.read_bytes())))
    except Error as error:
        raise Error(f"{file}: jaxlib cannot read this profile: {error}") from None


def print_xspace(data: bytes) -> str:
    """Runs in jaxlib's process."""
    events = (
        (plane.name, line.name, event.name, event.start_ns / 1e3, event.duration_ns / 1e3, dict(event.stats))
        for plane in load("jaxlib._profile_data").ProfileData.from_serialized_xspace(data).planes
        for line in plane.lines
        for event in line.events
    )
    return json.dumps([event for event in events if "hlo_op" in event[5] or event[1].startswith("XLA ")], default=str)


def _recordings(events: list[_Event]) -> list[Recording]:
    # A GPU's trace repeats its streams' kernels on a line of operations; a TPU's has only that line.
    on_streams = {event.device for event in events if event.thread != "XLA Ops" and "hlo_op" in event.args}
    modules: dict[object, list[_Event]] = {}
    for event in sorted((event for event in events if event.thread == "XLA Modules"), key=lambda event: event.start):
        modules.setdefault(event.device, []).append(event)
    launches: dict[tuple[str, str], dict[str, dict[str, Timing]]] = {}
    for event in events:
        if event.device not in on_streams if event.thread == "XLA Ops" else "hlo_op" in event.args:
            by_name = launches.setdefault(_program(event, modules.get(event.device, [])), {}).setdefault(
                _instruction(event), {}
            )
            by_name[event.name] = by_name.get(event.name, NO_TIME).plus(Timing(event.microseconds / 1e6, 1))
    return [
        Recording({name: _as_one(list(kernels.values())) for name, kernels in instructions.items()}, module)
        for (module, _), instructions in launches.items()
    ]


def _program(event: _Event, modules: list[_Event]) -> tuple[str, str]:
    """The module's name, and what tells two modules of that name apart."""
    if "hlo_module" in event.args:
        return str(event.args["hlo_module"]), str(event.args.get("program_id") or event.args.get("run_id"))
    at = bisect_right(modules, event.start, key=lambda module: module.start)
    named = _PROGRAM.fullmatch(modules[at - 1].name) if at else None
    return (named[1], named[2]) if named else (modules[at - 1].name if at else "", "")


def _instruction(event: _Event) -> str:
    name = str(event.args.get("hlo_op", event.name))
    # Kernels that a CUDA graph launches are all put down to the graph, but have their instructions' names.
    named = _INSTRUCTION.match(event.name if name.startswith("command_buffer") else name)
    return (named and named[1]) or name


def _as_one(kernels: list[Timing]) -> Timing:
    """An instruction can launch several kernels each time that it runs."""
    return Timing(sum(kernel.seconds for kernel in kernels), min(kernel.calls or 0 for kernel in kernels))


PROFILES = (Profiler(_read),)
