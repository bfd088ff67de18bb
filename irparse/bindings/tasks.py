"""The calls into compilers' libraries that run in a child process: see `isolation`."""

import importlib
import re
from typing import Any

_UNKNOWN_DIALECT = re.compile(r"unregistered dialect|Dialect `[^']*+' not found|dialect '[^']*+' is unknown")
_PORTABLE_ARTIFACT = re.compile(rb"ML\xefR.StableHLO_v", re.S)
# Which of these a jaxlib has depends on its version.
_JAXLIB_DIALECTS = {
    "stablehlo": "register_dialect",
    "chlo": "register_dialect",
    "mhlo": "register_mhlo_dialect",
    "sdy": "register_dialect",
    "mpmd": "register_dialect",
}


class Unable(Exception):
    """The library cannot judge this input. The message follows the package's name."""


def _load(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except Exception as error:
        raise Unable(f"is installed, but {name} cannot be imported: {error}") from None


def _optional(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


def _mlir_context(bindings: str) -> Any:
    ir = _load(bindings)
    context = ir.Context()
    if bindings.startswith("jaxlib."):
        libraries = "jaxlib.mlir._mlir_libs"
        if common := _optional(f"{libraries}._jax_mlir_ext") or _optional(f"{libraries}.register_jax_dialects"):
            registry = ir.DialectRegistry()
            common.register_dialects(registry)
            context.append_dialect_registry(registry)
        for name, register in _JAXLIB_DIALECTS.items():
            if dialect := _optional(f"jaxlib.mlir.dialects.{name}"):
                getattr(dialect, register)(context)
    return context


def print_bytecode(data: bytes, bindings: str, allow_unregistered: bool) -> str:
    context = _mlir_context(bindings)
    context.allow_unregistered_dialects = allow_unregistered
    if bindings.startswith("jaxlib.") and _PORTABLE_ARTIFACT.match(data):
        # A plain parse would give the versioned `vhlo` operations that StableHLO is stored as.
        module = _load("jaxlib.mlir.dialects.stablehlo").deserialize_portable_artifact(context, data)
    else:
        module = _load(bindings).Module.parse(data, context)
    return str(module.operation.get_asm(enable_debug_info=True))


def check_mlir(text: str, bindings: str, dialects: list[str]) -> str:
    context = _mlir_context(bindings)
    if unknown := [name for name in dialects if not _has_dialect(context, name)]:
        raise Unable(f"has no dialect {', '.join(unknown)}")
    ir = _load(bindings)
    try:
        ir.Module.parse(text, context)
    except ir.MLIRError as error:
        # Types and attributes have dialects too.
        if _UNKNOWN_DIALECT.search(str(error)):
            raise Unable(f"lacks a dialect: {error}") from None
        raise
    return ""


def _has_dialect(context: Any, name: str) -> bool:
    try:
        context.get_dialect_descriptor(name)
    except ValueError:
        return False
    return True


def _hlo_library() -> Any:
    return _optional("jaxlib._hlo") or _load("jaxlib.xla_client")._xla


def print_hlo_proto(data: bytes) -> str:
    hlo = _hlo_library()
    options = hlo.HloPrintOptions()
    options.print_large_constants = options.print_metadata = options.print_backend_config = True
    return str(hlo.HloModule.from_serialized_hlo_module_proto(data).to_string(options))


def check_hlo(text: str) -> str:
    _hlo_library().hlo_module_from_text(text)
    return ""


def check_tvmscript(text: str) -> str:
    _load("tvm.script").from_source(text, check_well_formed=True)
    return ""


def check_relay(text: str, is_module: bool) -> str:
    relay = _load("tvm.relay")
    module = relay.parse(text) if is_module else _load("tvm").IRModule.from_expr(relay.parse_expr(text))
    relay.transform.InferType()(module)
    return ""


def check_llvm(text: str) -> str:
    _load("llvmlite.binding").parse_assembly(text).verify()
    return ""
