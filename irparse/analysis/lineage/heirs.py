"""The way forward through one pass. An operation has one origin, but may stand for several that are gone."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache, cached_property
from itertools import chain

from irparse.analysis.lineage.calls import Calls, Path, is_function
from irparse.analysis.lineage.evidence import PLUMBING
from irparse.analysis.lineage.matcher import How
from irparse.analysis.lineage.step import Link, Step
from irparse.graph.program import Address
from irparse.graph.site import Site
from irparse.knowledge.lineage import Origins
from irparse.knowledge.meanings import CONTRACTIONS, Role

Heirs = dict[Path, dict[int, bool]]
"""Each followed operation has a number. By path: the numbers that an operation stands for, and which are inferred."""

_LARGEST_PATTERN = 32
_DISTINCTIVE = CONTRACTIONS | {"collective", "reduction"}


def merge(numbers: dict[int, bool], more: Mapping[int, bool], inferred: bool = False) -> None:
    """A number is inferred only if every way to it is."""
    for number, guessed in more.items():
        numbers[number] = numbers.get(number, True) and (guessed or inferred)


class Succession:
    """Works out `found`, the heirs in the new module. `dialects` has the dialect that each number started in."""

    def __init__(self, step: Step, heirs: Heirs, dialects: Mapping[int, str]) -> None:
        self._step, self._heirs, self._dialects = step, heirs, dialects
        self.found: Heirs = {}
        self.folded: set[int] = set()
        """The numbers of which a constant was made."""
        self._stayed: set[Address] = set()
        if step.origins is not None:
            self._go_into_kernels(step.origins)
            return
        for path, link, numbers in self._following(heirs):
            if link.how is How.SAME:
                self._stayed.add(link.path[-1])
            if step.new.category(path[-1]) == "constant" and step.old.category(link.path[-1]) != "constant":
                self.folded.update(numbers)
            else:
                self._add(path, numbers, link.inferred)
        if not step.translated:
            self._keep_what_it_ran()
            self._keep_as_its_kernels_call()
            self._keep_as_alike(_source_of(step.old), _source_of(step.new))
            self._keep_as_alike(_work_of(step.old), _work_of(step.new))
            self._keep_in_its_kernel()
            self._keep_in_what_replaced_its_user()

    def _go_into_kernels(self, origins: Origins) -> None:
        """The compiler tells all that went into each new operation, so nothing is guessed from looks."""
        held: dict[Address, dict[int, bool]] = {}
        for path, numbers in self._heirs.items():
            merge(held.setdefault(path[-1], {}), numbers)
        for address, own in origins.items():
            if self._step.new.category(address) != "allocation":
                for origin in own:
                    if origin.address in held:
                        self._add((address,), held[origin.address], origin.inferred)

    def is_unclear(self, path: Path) -> bool:
        """Whether the function of an old operation holds new work of unknown origin, which it may have become."""
        return self._step.old.names[path[-1][0]] in self._with_new_work

    @cached_property
    def _with_new_work(self) -> set[tuple[str, int]]:
        return {self._step.new.names[path[-1][0]] for path, link in self._made if link is None}

    @cached_property
    def _made(self) -> list[tuple[Path, Link | None]]:
        """The new operations that do work and are not simply old ones."""
        links = self._links(lambda _: False)
        made = ((path, link) for path, link in links if link is None or link.how is How.MADE_FROM)
        return [(path, link) for path, link in made if self._step.new.category(path[-1]) not in PLUMBING]

    @cached_property
    def _still_dead(self) -> list[tuple[Path, int]]:
        """An operation that was picked in a function that never runs stays there until a pass deletes it."""
        old, new = self._step.old, self._step.new
        names = {old.names[path[-1][0]] for path in self._heirs if path[-1][0] in old.dead}
        return [((), part) for part in sorted(new.dead) if new.names[part] in names] if names else []

    def _links(self, wanted: Callable[[int], bool]) -> Iterator[tuple[Path, Link | None]]:
        """Yield the links of the new functions that changed, and of those that are still a `wanted` old part."""
        step = self._step
        for calls, part in chain(step.new.contexts(), self._still_dead):
            unchanged = step.unchanged(part)
            if unchanged is None or wanted(unchanged):
                for index in range(len(step.new.program.pieces[part].nodes)):
                    yield (path := (*calls, (part, index))), step.back(path)

    def _following(self, heirs: Heirs) -> Iterator[tuple[Path, Link, dict[int, bool]]]:
        # Either path may leave its outer calls out.
        by_ending: Heirs = {}
        for path, numbers in heirs.items():
            for start in range(len(path)):
                merge(by_ending.setdefault(path[start:], {}), numbers)
        parts = {path[-1][0] for path in heirs}
        if not heirs:
            return
        for path, link in self._links(parts.__contains__):
            if link and link.how not in (How.AROUND, How.GENERATED):
                shorter = (heirs.get(link.path[start:]) for start in range(1, len(link.path)))
                if found := by_ending.get(link.path) or next(filter(None, shorter), None):
                    yield path, link, found

    def _add(self, path: Path, numbers: Mapping[int, bool], inferred: bool) -> None:
        merge(self.found.setdefault(path, {}), numbers, inferred)

    def _missing(self) -> Iterator[tuple[Path, Site, dict[int, bool]]]:
        """The old heirs of the numbers that have none so far."""
        left = self.folded.union(*self.found.values())
        for path, numbers in self._heirs.items():
            if missing := {number: numbers[number] for number in numbers.keys() - left}:
                yield path, self._step.old.site(path[-1]), missing

    def _keep_what_it_ran(self) -> None:
        """A call that is inlined, or a loop that is unrolled or rewritten, goes on as the operations that it ran."""
        old = self._step.old
        bodies: Heirs = {}
        for path, numbers in self._heirs.items():
            if path[-1] in self._stayed:
                continue
            site = old.site(path[-1])
            inside = [(*path[:-1], inner.address) for inner in site.descendants()]
            for part in old.callees(site.part).get(site.index, ()):
                inside += ((*path, (part, index)) for index in range(len(old.program.pieces[part].nodes)))
            for inner in inside:
                if old.category(inner[-1]) not in PLUMBING:
                    merge(bodies.setdefault(inner, {}), numbers)
        for path, link, numbers in self._following(bodies):
            # Other calls may still run the same function.
            if link.path in bodies or link.change.startswith("moved"):
                self._add(path, numbers, link.inferred)

    def _keep_as_its_kernels_call(self) -> None:
        """A fused function that is printed in place is lowered as a whole, and its call stays."""
        calls: Heirs = {}
        for path, site, missing in self._missing():
            function = _kernel_function(self._step.old, site)
            if function and function.index:
                for call in self._step.old.calls_in_place(function):
                    merge(calls.setdefault((*path[:-1], call), {}), missing)
        for path, link, numbers in self._following(calls):
            callees = self._step.new.facts.calls(path[-1][0]).get(path[-1][1], ())
            if not any(callee.index for callee in callees):
                self._add(path, numbers, link.inferred)

    def _keep_as_alike(self, old_key: Callable[[Site], Hashable], new_key: Callable[[Site], Hashable]) -> None:
        """A new operation may stand for all that are gone and had its key."""
        gone: dict[Hashable, dict[int, bool]] = {}
        for _, site, missing in self._missing():
            if self._step.old.category(site.address) not in PLUMBING and (key := old_key(site)):
                merge(gone.setdefault(key, {}), missing)
        if not gone:
            return
        for path, _ in self._made:
            if numbers := gone.get(new_key(self._step.new.site(path[-1]))):
                self._add(path, numbers, inferred=True)

    def _keep_in_what_replaced_its_user(self) -> None:
        """A pattern of operations that becomes one is linked only to the last of them."""
        missing = list(self._missing())
        made: dict[Address, list[Path]] = {}
        stayed: set[Address] = set()
        if not missing:
            return
        for path, link in self._links(lambda _: False):
            if link and link.how is How.MADE_FROM and self._step.new.category(path[-1]) != "structure":
                made.setdefault(link.path[-1], []).append(path)
            elif link and link.how is How.SAME:
                stayed.add(link.path[-1])
        if not made:
            return
        for _, site, numbers in missing:
            users = site.users()[:_LARGEST_PATTERN] if self._step.old.category(site.address) not in PLUMBING else []
            for user in users:
                for path in made.get(user.address, ())[:1]:
                    if self._step.new.category(path[-1]) == "constant":
                        self.folded.update(numbers)
                    else:
                        self._add(path, numbers, inferred=True)
                if user.address not in made and user.address not in stayed:
                    users += user.users()[: max(_LARGEST_PATTERN - len(users), 0)]

    def _keep_in_its_kernel(self) -> None:
        """An operator that was lowered is still in its kernel when its loops are merged into others."""
        kernels: Heirs = {}
        for path, site, missing in self._missing():
            function = _kernel_function(self._step.old, site)
            lowered = {number: True for number in missing if self._dialects[number] != site.name.partition(".")[0]}
            if function and not function.index and lowered:
                merge(kernels.setdefault((*path[:-1], function.address), {}), lowered)
        writes = {
            (*path[:-1], inner.address): numbers
            for path, numbers in kernels.items()
            for inner in self._step.old.site(path[-1]).descendants()
            if inner.form.access and inner.form.access.writes
        }
        # The writes tell which of several kernels a function is split into. Without any, the function must do.
        for stand_ins in (writes, kernels):
            left = set().union(*self.found.values())
            for path, _, numbers in self._following(stand_ins):
                if missing := dict.fromkeys(numbers.keys() - left, True):
                    self._add(path, missing, inferred=True)


def _source_of(calls: Calls) -> Callable[[Site], Hashable]:
    locate = cache(calls.program.locate)
    return lambda site: site.node.loc and locate(site.node.loc)


def _work_of(calls: Calls) -> Callable[[Site], Hashable]:
    """Heavy work is known by its category and the sizes of what it takes."""

    def key(site: Site) -> Hashable:
        category, sizes = calls.category(site.address), [type.size for type in site.operand_types]
        largest = sorted(filter(None, sizes))[-1:]
        return (category, *largest) if category in _DISTINCTIVE and largest else None

    return key


def _kernel_function(calls: Calls, site: Site) -> Site | None:
    """The innermost function around an operation, if that is a kernel or device code."""
    holder = site.parent
    while holder and not is_function(holder.node):
        holder = holder.parent
    if holder is None or calls.facts.meaning(holder).role is Role.KERNEL:
        return holder
    # Device code lies in a module within the module.
    container = None if holder.index else calls.program.parent(*holder.address)
    return holder if container and calls.program.parent(*container) else None
