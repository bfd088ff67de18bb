"""JAX's lowered and compiled functions."""

from typing import Any

from irparse.errors import Error
from irparse.knowledge.objects import LiveObject, is_instance


def _lowered(lowered: Any) -> tuple[str, str]:
    # Unlike `as_text`, this gives the source locations in every version of JAX.
    return lowered.compiler_ir("stablehlo").operation.get_asm(enable_debug_info=True), "mlir"


def _compiled(compiled: Any) -> tuple[str, str]:
    if not (text := compiled.as_text()):
        raise Error("this backend does not print its executables: give the Lowered instead")
    return text, "hlo"


OBJECTS = (
    LiveObject("a JAX Lowered", lambda obj: is_instance(obj, "jax", "Lowered"), _lowered),
    LiveObject("a JAX Compiled", lambda obj: is_instance(obj, "jax", "Compiled"), _compiled),
)
