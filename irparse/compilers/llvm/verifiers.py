"""LLVM's own verifier, through `opt` or llvmlite."""

import re
import shutil
import subprocess
from functools import partial

from irparse.bindings.isolation import excerpt, time_limit
from irparse.bindings.providers import Provider
from irparse.bindings.tasks import load
from irparse.bindings.verify import Rejected, ask
from irparse.errors import Error
from irparse.knowledge.verifiers import Check, Verifier
from irparse.views.module import Module

_LLVMLITE = Provider("llvmlite", "llvmlite.binding")


def _check_llvm(text: str) -> str:
    load("llvmlite.binding").parse_assembly(text).verify()
    return ""


def _llvm_checks(module: Module) -> list[Check]:
    checks: list[Check] = []
    if opt := shutil.which("opt"):
        checks.append(partial(_ask_opt, opt, module.text))
    if _LLVMLITE.installed:
        checks.append(partial(ask, _LLVMLITE, _check_llvm, module.text))
    if not checks:
        raise Error("checking LLVM IR needs LLVM's `opt` on PATH, or llvmlite (`pip install llvmlite`)")
    return checks


def _ask_opt(opt: str, text: str) -> None:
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


VERIFIERS = (Verifier("llvm", _llvm_checks),)
