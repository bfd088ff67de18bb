"""The one list of compilers, and the way to ask all of them about a topic."""

from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import Generic, TypeVar

COMPILERS = ("xla", "tvm", "torch", "triton", "ptx", "llvm", "mlir")
"""The folders of `irparse.compilers`. Where two claim the same text or file, the earlier one has it."""

T = TypeVar("T")


class Topic(Generic[T]):
    """One kind of knowledge. For the topic `formats`, a compiler lists its own as `FORMATS` in its `formats.py`.

    A compiler with nothing to say has no such file. None is imported before the topic is first asked for.
    """

    def __init__(self, name: str) -> None:
        self._name = name

    @cached_property
    def _entries(self) -> tuple[T, ...]:
        modules = (f"irparse.compilers.{compiler}.{self._name}" for compiler in COMPILERS)
        listed = (getattr(import_module(module), self._name.upper()) for module in modules if find_spec(module))
        return tuple(entry for entries in listed for entry in entries)

    def __iter__(self) -> Iterator[T]:
        return iter(self._entries)
