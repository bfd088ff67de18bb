"""The public functions that take a module or a snapshot alike."""

from irparse.analysis import unlowered as lowering
from irparse.analysis.diff import Diff, diff_modules
from irparse.bindings import verify as verifying
from irparse.bindings.live import read_object
from irparse.errors import Error
from irparse.run.parse import parse_text
from irparse.run.snapshot import Snapshot, module_of
from irparse.views.module import Module


def parse(text: object, format: str | None = None) -> Module:
    """Read one IR text, whose format is detected unless given, or a compiler's own object.

    That is a JAX `Lowered` or `Compiled`, a TVM module or function, an MLIR module or operation, or a PyTorch
    `ExportedProgram` or `GraphModule`.
    """
    if isinstance(text, str):
        return parse_text(text, format)
    module = read_object(text)
    if format and format != module.format:
        raise Error(f"this {type(text).__name__} prints as {module.format}, not as {format}")
    return module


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
