"""Has the compiler's own parser and verifier check a module's text."""

import re
import shutil
import subprocess
from collections.abc import Callable
from functools import partial

from irparse.bindings import providers
from irparse.bindings.providers import Provider
from irparse.errors import Error
from irparse.graph.piece import OPAQUE
from irparse.views.module import Module

_Check = Callable[[], None]

_TABLE_ENTRY = re.compile(r'(?<![\w.%@])(?:metadata\["|meta\[[\w.]++\]\[)')
_RELAY_VERSION = '#[version = "0.0.5"]'


class Rejected(Error):
    """The compiler's own parser or verifier does not accept a module."""


def verify(module: Module, *, execute_tvmscript: bool = False) -> None:
    """Have the installed compiler check a module's text.

    Raises `Rejected` with the compiler's message, or a plain `Error` if the text cannot be checked.
    TVM parses TVMScript by running the Python in it, so that needs `execute_tvmscript=True`.
    """
    if not isinstance(module, Module):
        raise Error(f"verify takes a Module, such as snapshot.module, not {type(module).__name__}")
    if module.format == "tvmscript" and not execute_tvmscript:
        raise Error("TVM checks TVMScript by running the Python in it: pass execute_tvmscript=True if you trust it")
    if module.format not in _CHECKS:
        raise Error(f"no compiler has a parser for {module.format} that irparse can call")
    failures: list[Error] = []
    # Installed compilers differ in dialects and version, so one that accepts the text settles it.
    for check in _CHECKS[module.format](module):
        try:
            return check()
        except Error as error:
            failures.append(error)
    if rejections := [str(failure) for failure in failures if isinstance(failure, Rejected)]:
        raise Rejected("\n".join(rejections))
    raise Error("cannot check this module: " + "; ".join(map(str, failures)))


def _mlir_checks(module: Module) -> list[_Check]:
    from irparse.bindings.tasks import check_mlir

    found = providers.mlir_providers()
    if not found:
        raise Error(f"checking MLIR needs MLIR's Python bindings ({providers.INSTALL_MLIR})")
    dialects = sorted({name.partition(".")[0] for name in module.op_counts() if name != OPAQUE})
    return [partial(_ask, provider, check_mlir, module.text, provider.module, dialects) for provider in found]


def _hlo_checks(module: Module) -> list[_Check]:
    from irparse.bindings.tasks import check_hlo

    if not providers.JAXLIB.installed:
        raise Error(f"checking HLO needs jaxlib ({providers.INSTALL_JAXLIB})")
    return [partial(_ask, providers.JAXLIB, check_hlo, module.text)]


def _tvmscript_checks(module: Module) -> list[_Check]:
    from irparse.bindings.tasks import check_tvmscript

    if not providers.TVM.installed:
        raise Error(f"checking TVMScript needs apache-tvm ({providers.INSTALL_TVM})")
    _require_metadata(module)
    return [partial(_ask, providers.TVM, check_tvmscript, module.text)]


def _relay_checks(module: Module) -> list[_Check]:
    from irparse.bindings.tasks import check_relay

    if not providers.RELAY.installed:
        raise Error("checking Relay needs TVM 0.19 or older; apache-tvm on PyPI has no Relay")
    _require_metadata(module)
    if re.search(r"^@\S++ = primfn\(", module.text, re.M):
        raise Error("cannot check this module: Relay's parser does not read a primfn")
    text = module.text if "#[version" in module.text else f"{_RELAY_VERSION} {module.text}"
    is_module = re.search(r"^(?:def @|type )", module.text, re.M) is not None
    return [partial(_ask, providers.RELAY, check_relay, text, is_module)]


def _llvm_checks(module: Module) -> list[_Check]:
    from irparse.bindings.tasks import check_llvm

    checks: list[_Check] = []
    if opt := shutil.which("opt"):
        checks.append(partial(_ask_opt, opt, module.text))
    if providers.LLVMLITE.installed:
        checks.append(partial(_ask, providers.LLVMLITE, check_llvm, module.text))
    if not checks:
        raise Error("checking LLVM IR needs LLVM's `opt` on PATH, or llvmlite (`pip install llvmlite`)")
    return checks


_CHECKS = {
    "mlir": _mlir_checks,
    "hlo": _hlo_checks,
    "tvmscript": _tvmscript_checks,
    "relay": _relay_checks,
    "llvm": _llvm_checks,
}


def _require_metadata(module: Module) -> None:
    if "core.metadata" not in module.op_counts() and _TABLE_ENTRY.search(module.text):
        raise Error("cannot check this module: its metadata table was omitted, and TVM cannot parse it without")


def _ask(provider: Provider, task: Callable[..., str], text: str, *options: object) -> None:
    from irparse.bindings import isolation

    try:
        isolation.run(provider, task, text, *options)
    except isolation.Refusal as refusal:
        raise Rejected(f"{provider.package} rejects this module:\n{refusal}") from None


def _ask_opt(opt: str, text: str) -> None:
    from irparse.bindings.isolation import excerpt, time_limit

    def run(*flags: str) -> tuple[int, str]:
        command = [opt, "-passes=verify", "-disable-output", *flags]
        try:
            done = subprocess.run(
                command, input=text.encode("utf-8", "replace"), capture_output=True, timeout=time_limit(len(text))
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Error(f"{opt} failed: {error}") from None
        return done.returncode, (done.stderr + done.stdout).decode("utf-8", "replace")

    status, message = run()
    # LLVM 14 reads `ptr` only when asked to.
    if status and "-opaque-pointers" in message:
        status, message = run("-opaque-pointers")
    if status < 0:
        raise Error(f"{opt} crashed (status {status})\n{excerpt(message)}")
    if status:
        # Compilers bundle a newer LLVM than the system's, so the version is often the reason.
        version = re.search(r"LLVM version \S++", run("--version")[1])
        raise Rejected(f"{opt} ({version[0] if version else 'LLVM'}) rejects this module:\n{excerpt(message)}")
