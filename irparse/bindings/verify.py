"""Has the compiler's own parser and verifier check a module's text."""

from collections.abc import Callable

from irparse.bindings.providers import Provider
from irparse.errors import Error
from irparse.knowledge.verifiers import VERIFIERS
from irparse.views.module import Module


class Rejected(Error):
    """The compiler's own parser or verifier does not accept a module."""


def verify(module: Module, *, execute: bool = False) -> None:
    """Have the installed compiler check a module's text. `execute` allows a parser that runs the code in it.

    Raises `Rejected` with the compiler's message, or a plain `Error` if the text cannot be checked.
    """
    verifier = next((verifier for verifier in VERIFIERS if verifier.format == module.format), None)
    if verifier is None:
        raise Error(f"no compiler has a parser for {module.format} that irparse can call")
    if verifier.executes and not execute:
        raise Error(verifier.executes)
    failures: list[Error] = []
    # Installed compilers differ in dialects and version, so one that accepts the text settles it.
    for check in verifier.checks(module):
        try:
            return check()
        except Error as error:
            failures.append(error)
    if rejections := [str(failure) for failure in failures if isinstance(failure, Rejected)]:
        raise Rejected("\n".join(rejections))
    raise Error("cannot check this module: " + "; ".join(map(str, failures)))


def ask(provider: Provider, task: Callable[..., str], text: str, *options: object) -> None:
    """Run a task on the text in the provider's child process, and raise `Rejected` if the library refuses it."""
    from irparse.bindings import isolation

    try:
        isolation.run(provider, task, text, *options)
    except isolation.Refusal as refusal:
        raise Rejected(f"{provider.package} rejects this module:\n{refusal}") from None
