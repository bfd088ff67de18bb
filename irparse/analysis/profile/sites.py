"""Finds the operations that a name in a profile stands for."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from irparse.graph.program import Address
from irparse.graph.site import Site
from irparse.knowledge.profiles import PROFILES
from irparse.measures.amount import known_part
from irparse.measures.executions import Execution
from irparse.measures.facts import Facts

_NOT_IN_A_SYMBOL = re.compile(r"\W")
_FUNCTION = re.compile(r"(?:void )?(?>\w++::)*+([\w.\-]++)")
_NUMBER = re.compile(r"\d{1,18}")


def kernel_name(site: Site) -> str:
    """The name of the instruction, or of the kernel function that it is or launches."""
    node = site.node
    if node.symbol:
        return node.symbol
    for name in node.names:
        if name and not name.isdecimal():
            return name
    return node.symbols[-1] if node.symbols else f"%{node.names[0]}" if node.names else site.name


def _as_symbol(name: str) -> str:
    return _NOT_IN_A_SYMBOL.sub("_", name)


def _spellings(name: str) -> Iterator[str]:
    yield name
    plain = match[1] if (match := _FUNCTION.match(name)) else name
    yield _as_symbol(plain)
    for profiler in PROFILES:
        yield from profiler.other_names(plain) if profiler.other_names else ()


def _numbers(name: str) -> list[int]:
    return [int(number) for number in _NUMBER.findall(name)]


class KernelSites:
    """A program's kernels, by the names under which they may run."""

    def __init__(self, facts: Facts, executions: Sequence[Execution]) -> None:
        self.facts = facts
        known = (profiler.kernel_names for profiler in PROFILES)
        self.naming = next((names for names in known if names and names.format == facts.program.format), None)
        self.kernels = {each.site.address: each.site for each in executions if each.is_kernel}
        self.runs: defaultdict[Address, int] = defaultdict(int)
        for execution in executions:
            self.runs[execution.site.address] += known_part(execution.runs)
        # Of two with one name, a kernel comes first, and a name as printed before one that a linker would make.
        named = [(kernel_name(site), address) for address, site in self.kernels.items()]
        for part, piece in enumerate(facts.program.pieces):
            named += ((name, (part, index)) for index, node in enumerate(piece.nodes) for name in node.names[:1])
        shared = self._shared_kernels()
        named += ((name, users[0]) for name, users in shared.items())
        self._by_name = {_as_symbol(name): at for name, at in reversed(named)} | dict(reversed(named))
        self._users: dict[Address, list[Address]] = {}
        for name, users in shared.items():
            owner = self._by_name[name]
            self._users[owner] = list(dict.fromkeys([owner, *users] if owner in self.kernels else users))

    def _shared_kernels(self) -> dict[str, list[Address]]:
        shared: dict[str, list[Address]] = {}
        for address, site in self.kernels.items():
            if self.naming and (name := self.naming.shared_kernel(site)):
                shared.setdefault(name, []).append(address)
        return shared

    def named(self, name: str) -> Address | None:
        """The operation that has this name, in any of its spellings."""
        address = next((self._by_name[each] for each in _spellings(name) if each in self._by_name), None)
        return address and self._only_kernel(address)

    def _only_kernel(self, address: Address) -> Address:
        """An asynchronous start, or a call, that runs just one kernel stands for that kernel."""
        site = Site(self.facts.program, *address)
        callees = self.facts.calls(site.part).get(site.index, ())
        if address in self.kernels or len(callees) != 1 or self.facts.meaning(site).category in ("loop", "control"):
            return address
        working = [each.address for each in callees[0].children() if self.facts.meaning(each).category != "structure"]
        return working[0] if len(working) == 1 and working[0] in self.kernels else address

    def users(self, owner: Address) -> list[Address]:
        """All operations that run the kernel which is named after this one."""
        return self._users.get(owner, [owner])

    def wrapped(self, names: Collection[str], taken: Collection[Address | None]) -> dict[str, Address]:
        """Pair asynchronous starts with the names of what they wrap. The compiler numbers both in one order."""
        starts: defaultdict[str, list[Address]] = defaultdict(list)
        for address, site in self.kernels.items():
            if self.naming and address not in taken and (operation := self.naming.wrapped_operation(site)):
                starts[operation].append(address)
        pairs: dict[str, Address] = {}
        for operation, addresses in starts.items():
            stems = (operation, _as_symbol(operation))
            own = sorted((name for name in names if name.partition(".")[0] in stems), key=_numbers)
            if len(own) == len(addresses):
                addresses.sort(key=lambda address: _numbers(kernel_name(self.kernels[address])))
                pairs.update(zip(own, addresses, strict=True))
        return pairs

    def other_type(self, name: str, type: str) -> str | None:
        """The type of the operation of exactly this name, if that is not the given one. Layouts do not count."""
        if name not in self._by_name:
            return None
        site = Site(self.facts.program, *self._by_name[name])
        own = site.type.text.partition("{")[0]
        return own if name in site.node.names and own != type else None
