"""The public functions that take a module or a snapshot alike."""

from collections.abc import Mapping

from irparse.analysis import unlowered as lowering
from irparse.analysis.diff import Diff, diff_modules
from irparse.bindings import verify as verifying
from irparse.bindings.live import read_object
from irparse.errors import Error
from irparse.fronts import module as fronts
from irparse.measures.calling import check_entry
from irparse.measures.facts import facts_of
from irparse.run.dimensions import resolve_sizes
from irparse.run.parse import parse_text
from irparse.run.snapshot import Snapshot, module_of
from irparse.settings.devices import DeviceLike
from irparse.settings.reading import SettingsFile, settings_from
from irparse.views.module import Module


def parse(
    text: object,
    format: str | None = None,
    *,
    rules: SettingsFile | None = None,
    dims: Mapping[str, int | str] | None = None,
    trips: int | None = None,
    entry: str | None = None,
    device: DeviceLike | None = None,
) -> fronts.Module:
    """Read one IR text, whose format is detected unless given, or a compiler's own object.

    That is a JAX `Lowered` or `Compiled`, a TVM module or function, an MLIR module or operation, or a PyTorch
    `ExportedProgram` or `GraphModule`. The keywords are those of `load`.
    """
    settings = settings_from(rules, dims, trips, entry, device)
    program = parse_text(text, format) if isinstance(text, str) else read_object(text)
    if format and format != program.format and not isinstance(text, str):
        raise Error(f"this {type(text).__name__} prints as {program.format}, not as {format}")
    if settings.entry:
        check_entry(settings.entry, [facts_of(program)])
    settings, _ = resolve_sizes(settings, [program], "the module")
    return fronts.Module(program, settings=settings)


def diff(old: Module | Snapshot, new: Module | Snapshot) -> Diff:
    """How two modules differ in structure. Names, locations and the order of independent operations are ignored."""
    return diff_modules(module_of(old), module_of(new))


def unlowered(module: Module | Snapshot) -> list[lowering.Unlowered]:
    """The Relax operators that TVM's code generation would reject, each with the pass that lowers it."""
    return lowering.unlowered(module_of(module))


def verify(module: Module | Snapshot, *, execute_tvmscript: bool = False) -> None:
    """Have the compiler's own parser check the text. Raises `Rejected` if it objects, `Error` if it cannot be asked.

    TVM's parser runs the Python in its input, so TVMScript is refused without `execute_tvmscript`.
    """
    verifying.verify(module_of(module), execute=execute_tvmscript)
