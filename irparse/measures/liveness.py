"""Estimates when each buffer is live, by running through the program once with every body in its caller's place."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from irparse.graph.conventions import INDEX
from irparse.graph.memo import once
from irparse.graph.piece import Ref
from irparse.graph.program import Address
from irparse.graph.site import Site
from irparse.graph.types import Type
from irparse.knowledge.buffers import BUFFERS, Argument, BufferRules, Fresh, Kind, Parameter, Resident, Storage, View
from irparse.knowledge.meanings import Meaning, Role
from irparse.measures.facts import Facts
from irparse.measures.schedule import Enter, Leave, Step, captured, schedule
from irparse.measures.work import count, kernel_holders, region_count

MOST_STEPS = 4_000_000
"""Calls of calls can multiply."""
_ARRAYS = ("tensor", "buffer")
_FRESH = Fresh()


@dataclass(slots=True, eq=False)
class Buffer:
    """Some memory, and the steps between which it is live."""

    site: Site | None
    """The operation that defines it, or the function whose argument it is."""
    name: str
    type: str
    bytes: int
    kind: Kind
    start: int
    end: int
    """It is live at both ends."""
    donated: bool = False
    space: str = ""
    sized: bool = True
    """False if `bytes` is 0 only because the size is unknown."""


Value = Sequence[Buffer | None]
"""The storage of each of a value's arrays."""


@cache
def rules_for(format: str) -> BufferRules:
    """Gather all that the compilers say of one format."""
    own = [rules for rules in BUFFERS if format in rules.formats]
    hooks = ("returned", "scheduled", "arguments", "assignment", "space", "holds_memory", "kernels_hold_weights")
    first = {hook: given for rules in reversed(own) for hook in hooks if (given := getattr(rules, hook))}
    return BufferRules((format,), {name: rule for rules in own for name, rule in rules.storage.items()}, **first)


def arrays_of(type: Type) -> Sequence[Type]:
    """Return the elements of a tuple, or else the type itself."""
    return type.elements if type.kind == "tuple" else (type,)


@dataclass
class Bodies:
    """An operation whose bodies are being run."""

    site: Site
    meaning: Meaning
    given: list[Value]
    start: int
    results: list[Buffer | None] | None = None
    outer: list[Buffer] = field(default_factory=list)
    """Buffers that were made before a loop and are needed in each of its rounds."""


@dataclass
class Frame:
    """A function that is being run."""

    function: Site
    arguments: list[Value]
    values: dict[Ref, Value] = field(default_factory=dict)
    returned: list[Value] = field(default_factory=list)


class Liveness:
    """One run of a function. `unknown` lists the operations that may take memory of which nothing is seen."""

    def __init__(self, facts: Facts, entry: Site, *, as_callee: bool = False) -> None:
        """With `as_callee`, each buffer ends at its last use, since the caller decides which of them live on."""
        self.buffers: list[Buffer] = []
        self.steps: list[Address] = [entry.address]
        """What runs at each point in time."""
        self.unknown: list[Address] = []
        self.outputs: list[Buffer] = []
        self.planned: set[Buffer] = set()
        """Buffers that are kept to the end, and that no other takes the place of."""
        self.overwritten: list[tuple[Buffer, Buffer]] = []
        """Pairs of which the second may be written over the first."""
        self._residents: dict[Hashable, Buffer] = {}
        self._facts = facts
        self._rules = rules_for(facts.program.format)
        self._as_printed = bool(self._rules.scheduled and self._rules.scheduled(facts.program))
        self._schedules: dict[Address, tuple[list[Step], Sequence[Ref]]] = {}
        self._loops: list[Bodies] = []
        self._running: set[Address] = set()
        self._budget = MOST_STEPS
        self.roles = self._rules.arguments(entry) if self._rules.arguments else None
        """What the entry's arguments are; None if they cannot be donated."""
        self.frame = frame = Frame(entry, self._entry_arguments(entry))
        stack = [self._run(frame)]
        while stack:
            callee = next(stack[-1], None)
            stack.pop() if callee is None else stack.append(self._run(callee))
        if not as_callee:
            for site, storage in once(facts, global_memory):
                self._reside(site, storage)
            self._finish(frame)

    def _entry_arguments(self, entry: Site) -> list[Value]:
        given = [(entry, argument.name, argument.type) for argument in entry.arguments()]
        rules = self._rules.storage
        declared = [
            (found.position, child)
            for child in entry.children()
            if not child.node.operands
            and child.name in rules
            and isinstance(found := rules[child.name](child), Parameter)
        ]
        given += ((site, "".join(site.node.names), site.type) for _, site in sorted(declared, key=lambda pair: pair[0]))
        values: list[Value] = []
        place = 0
        holds_memory = self._rules.holds_memory
        for position, (site, name, type) in enumerate(given):
            if holds_memory and holds_memory(entry, position):
                values.append([self._add(site, name, type, 0, None)])
            else:
                values.append([self._new(site, name, array, 0) for array in arrays_of(type)])
            for buffer in values[-1]:
                if buffer:
                    role = (self.roles or {}).get(place, Argument())
                    buffer.kind, buffer.donated, buffer.space = role.kind, role.donated, role.space or buffer.space
                    self.planned.add(buffer)
                place += 1
        return values

    def _new(self, site: Site, name: str, type: Type, now: int, size: int | None = None) -> Buffer | None:
        if size is None and type.kind not in _ARRAYS and type.text:
            return None
        return self._add(site, name, type, now, type.bytes if size is None else size)

    def _add(self, site: Site, name: str, type: Type, now: int, size: int | None) -> Buffer:
        space = self._rules.space(site.program, type) if self._rules.space else ""
        buffer = Buffer(site, name, type.text, size or 0, "temporary", now, now, False, space, size is not None)
        self.buffers.append(buffer)
        return buffer

    def _reside(self, site: Site, storage: Resident) -> Buffer:
        """Return the buffer of a weight, which is made once however often its function is called."""
        key = site.address if storage.identity is None else storage.identity
        if key not in self._residents:
            name = site.node.symbol or "".join(site.node.names[:1]) or site.name
            buffer = self._residents[key] = self._add(site, name, site.type, 0, storage.bytes)
            buffer.kind, buffer.space = "constant", storage.space or buffer.space
            self.planned.add(buffer)
        return self._residents[key]

    def _schedule(self, function: Site) -> tuple[list[Step], Sequence[Ref]]:
        if function.address not in self._schedules:
            listed = self._rules.returned(function) if self._rules.returned else ()
            steps = schedule(self._facts, function, listed, as_printed=self._as_printed)
            self._schedules[function.address] = steps, listed or _yielded(function, 0)
        return self._schedules[function.address]

    def _run(self, frame: Frame) -> Iterator[Frame]:
        """Yield the frame of each callee, which has run by the time that this goes on."""
        facts, function, values = self._facts, frame.function, frame.values
        steps, returned = self._schedule(function)
        self._budget -= len(steps) + 1
        if function.address in self._running or self._budget < 0:
            self.unknown.append(function.address)
            return
        self._running.add(function.address)
        _bind(frame, function, 0, frame.arguments)
        meanings, calls = facts.meanings(function.part), facts.calls(function.part)
        holders = facts.once(function.part, kernel_holders)
        rules = {name: _storage_rule(self._rules, name) for name in set(function.piece.op_names)}
        entered: dict[int, Bodies] = {}
        for step in steps:
            if not isinstance(step, int):
                self._cross(frame, step, entered)
                continue
            site, meaning = Site(function.program, function.part, step), meanings[step]
            rule = rules[site.node.form.name]
            storage = rule(site) if rule else None
            callees = calls.get(step, ())
            launches = holders[step] == step or any(facts.meaning(callee).role is Role.KERNEL for callee in callees)
            if storage is None and not launches and (callees or step in entered):
                bodies = entered.pop(step, None) or self._begin(frame, site)
                for body, callee in enumerate(callees):
                    inner = Frame(callee, self._passed(bodies, body, len(callees)))
                    yield inner
                    self._end_body(bodies, inner.returned)
                self._end(frame, bodies)
            else:
                self._apply(frame, site, meaning, storage or (_FRESH if launches else _by_meaning(site, meaning)))
        frame.returned = [values.get(ref, ()) for ref in returned]
        self._running.discard(function.address)

    def _apply(self, frame: Frame, site: Site, meaning: Meaning, storage: Storage | None) -> None:
        values, operands = frame.values, site.node.operands
        if isinstance(storage, Fresh):
            self._define(frame, site, meaning, storage)
        elif isinstance(storage, Resident):
            values[site.index, 0] = [self._reside(site, storage)]
        elif isinstance(storage, Parameter):
            values[site.index, 0] = frame.arguments[storage.position] if storage.position < len(frame.arguments) else ()
        elif isinstance(storage, View):
            whole = values.get(operands[storage.operand], ()) if storage.operand < len(operands) else ()
            values[site.index, 0] = whole[storage.first : storage.first + len(arrays_of(site.type))]
        elif any(type.kind in _ARRAYS or type.kind == "tuple" or not type.text for type in site.form.types):
            _assign(frame, site, [buffer for ref in operands for buffer in values.get(ref, ())])
        elif operands and meaning.category != "structure":
            self._use(site, [values.get(ref, ()) for ref in operands])

    def _use(self, site: Site, used: Sequence[Value]) -> int:
        now = len(self.steps)
        self.steps.append((site.part, site.index))
        loop = self._loops[-1] if self._loops else None
        for value in used:
            for buffer in value:
                if buffer:
                    buffer.end = now
                    if loop and buffer.start < loop.start:
                        loop.outer.append(buffer)
        return now

    def _define(self, frame: Frame, site: Site, meaning: Meaning, storage: Fresh) -> None:
        values, node = frame.values, site.node
        used = [values.get(ref, ()) for ref in captured(site.piece, site.index)]
        now = self._use(site, used)
        if "allocated_bytes" in meaning.hides:
            self.unknown.append(site.address)
        size = count(meaning.allocated_bytes, site) if meaning.category == "allocation" else None
        if size is None and meaning.category == "allocation":
            self.unknown.append(site.address)
        if storage.unsized:
            holder = self._add(site, "".join(node.names[:1]) or site.name, site.type, now, None)
            self.planned.add(holder)
            values[site.index, 0] = [holder]
            return
        place = 0
        for slot, type in enumerate(node.form.types):
            name = node.names[slot] if slot < len(node.names) else node.form.name
            if storage is _FRESH and type.kind != "tuple":
                values[site.index, slot] = [self._new(site, name, type, now, size)]
                continue
            value = values[site.index, slot] = []
            for array in arrays_of(type):
                shared = storage.shares.get(place, storage.overwrites.get(place, len(used)))
                earlier = used[shared][0] if shared < len(used) and used[shared] else None
                buffer = earlier if place in storage.shares else self._new(site, name, array, now, size)
                if buffer and storage.space and buffer is not earlier:
                    buffer.space = storage.space
                if buffer and earlier and buffer is not earlier:
                    self.overwritten.append((earlier, buffer))
                if buffer and storage.imported:
                    buffer.kind, buffer.start = "argument", 0
                if buffer and (storage.held or storage.imported):
                    self.planned.add(buffer)
                value.append(buffer)
                place += 1

    def _cross(self, frame: Frame, step: Enter | Leave, entered: dict[int, Bodies]) -> None:
        owner = frame.function.at(step.owner)
        if step.owner not in entered:
            entered[step.owner] = self._begin(frame, owner)
        bodies = entered[step.owner]
        if isinstance(step, Enter):
            _bind(frame, owner, step.region, self._passed(bodies, step.region, 0))
        else:
            self._end_body(bodies, [frame.values.get(ref, ()) for ref in _yielded(owner, step.region)])

    def _begin(self, frame: Frame, site: Site) -> Bodies:
        given = [frame.values.get(ref, ()) for ref in site.node.operands]
        bodies = Bodies(site, self._facts.meaning(site), given, len(self.steps))
        if bodies.meaning.category == "loop":
            self._loops.append(bodies)
        if not bodies.meaning.known:
            self.unknown.append(site.address)
        return bodies

    @staticmethod
    def _passed(bodies: Bodies, body: int, callees: int) -> list[Value]:
        """A branch that is a function gets its own operand. A loop's later body gets what the earlier one gave."""
        if bodies.meaning.exclusive and 0 < callees == len(bodies.given) - 1:
            return [bodies.given[body + 1]]
        if bodies.meaning.category == "loop" and bodies.results is not None:
            return _split(bodies.results, bodies.site.form.types)
        return bodies.given

    def _end_body(self, bodies: Bodies, returned: list[Value]) -> None:
        arrays = [buffer for value in returned for buffer in value]
        wanted = sum(len(arrays_of(type)) for type in bodies.site.form.types)
        is_test = bodies.meaning.category == "loop" and (len(arrays) < wanted or _is_flag(arrays, bodies.site))
        if not is_test and (bodies.results is None or bodies.meaning.exclusive or _has_regions(bodies.site)):
            bodies.results = arrays[len(arrays) - wanted :]

    def _end(self, frame: Frame, bodies: Bodies) -> None:
        results = bodies.results if bodies.results is not None else [b for value in bodies.given for b in value]
        if bodies.meaning.category == "loop":
            self._loops.pop()
            # What the loop carries is replaced in each round, and need not outlast it.
            replaced = {buffer for value in bodies.given for buffer in value} - set(results)
            inside = captured(bodies.site.piece, bodies.site.index)[len(bodies.given) :] if any(replaced) else ()
            replaced -= {buffer for ref in inside for buffer in frame.values.get(ref, ())}
            self._use(
                bodies.site, [results, [buffer for buffer in dict.fromkeys(bodies.outer) if buffer not in replaced]]
            )
        _assign(frame, bodies.site, results)

    def _finish(self, frame: Frame) -> None:
        last = len(self.steps) - 1
        returned = (buffer for value in frame.returned for buffer in value if buffer)
        self.outputs = list(dict.fromkeys((*returned, *(b for b in self.buffers if b.kind == "output"))))
        for buffer in self.outputs:
            buffer.kind = "output" if buffer.kind == "temporary" else buffer.kind
        updates = self._updates_of_donated()
        self.buffers = [buffer for buffer in self.buffers if buffer not in updates or buffer.kind != "temporary"]
        for buffer in (*self.outputs, *self.planned):
            buffer.end = last
        self.hand_over(self.overwritten)

    def hand_over(self, pairs: Iterable[tuple[Buffer, Buffer]]) -> None:
        """End each temporary just before the step that last reads it and writes over it."""
        for earlier, later in pairs:
            is_free = earlier.kind == "temporary" and earlier not in self.planned
            if is_free and earlier.start < earlier.end == later.start:
                earlier.end -= 1

    def _updates_of_donated(self) -> set[Buffer]:
        """Find the buffers that are written over a donated argument, one after another, and so are that argument."""
        updates: set[Buffer] = set()
        spent = set(self.outputs)
        for earlier, later in self.overwritten:
            is_free = earlier not in spent and earlier.end == later.start
            if is_free and (earlier.donated or earlier in updates) and earlier.bytes == later.bytes:
                updates.add(later)
                spent.add(earlier)
        return updates


def storage_by_rule(rules: BufferRules, site: Site) -> Storage | None:
    """Ask the compiler where an operation's results are stored."""
    rule = _storage_rule(rules, site.node.form.name)
    return rule(site) if rule else None


def _storage_rule(rules: BufferRules, name: str) -> Callable[[Site], Storage | None] | None:
    return rules.storage.get(name) or rules.storage.get(name.partition(".")[0])


def global_memory(facts: Facts) -> list[tuple[Site, Resident]]:
    """Find the memory that no step of a run declares: that outside functions, and weights inside kernels."""
    program, rules = facts.program, rules_for(facts.program.format)
    holders, functions = facts.once(0, kernel_holders), program.outer.functions
    sites = [Site(program, 0, index) for index, around in enumerate(functions) if around < 0 and holders[index] < 0]
    for part in range(len(program.pieces)) if rules.kernels_hold_weights else ():
        sites += (Site(program, part, index) for index in facts.once(part, _constants_in_kernels))
    found = ((site, storage_by_rule(rules, site) or _by_meaning(site, facts.meaning(site))) for site in sites)
    return [(site, storage) for site, storage in found if isinstance(storage, Resident)]


def _constants_in_kernels(facts: Facts, part: int) -> list[int]:
    pairs = zip(facts.meanings(part), facts.once(part, kernel_holders), strict=True)
    return [index for index, (meaning, holder) in enumerate(pairs) if holder >= 0 and meaning.constant_bytes != 0]


def _has_regions(site: Site) -> bool:
    return region_count(site.piece, site.index) > 0


def _is_flag(arrays: list[Buffer | None], loop: Site) -> bool:
    """Tell the one result of a loop's test from the one array that the loop carries."""
    return len(arrays) == 1 and (arrays[0] is None or arrays[0].bytes != loop.type.bytes)


def _by_meaning(site: Site, meaning: Meaning) -> Storage | None:
    if meaning.category == "allocation" or meaning.hides:
        return _FRESH
    if meaning.constant_bytes != 0 and site.type.kind not in ("scalar", "vector") and site.type.size != 1:
        size = count(meaning.constant_bytes, site)
        is_array = site.type.kind in (*_ARRAYS, "tuple") or not site.type.text
        return Resident(size) if is_array and size != 0 else None
    access = site.form.access
    if access and access.view_of is not None:
        return View(access.view_of)
    index = site.attrs.get(INDEX, "").partition(" ")[0]
    return View(0, int(index)) if index.isdecimal() and len(index) < 10 and len(site.node.operands) == 1 else None


def _yielded(owner: Site, region: int) -> Sequence[Ref]:
    """Return what a region's last operation lists, or else its result."""
    blocks = owner.blocks(region)
    members = owner.piece.members[blocks[-1]] if blocks else []
    last = owner.piece.nodes[members[-1]] if members else None
    return () if last is None else [(members[-1], 0)] if last.form.types else last.operands


def _bind(frame: Frame, owner: Site, region: int, given: list[Value]) -> None:
    """Give a region its arguments from the end, since a loop's bounds and counter come before what it carries."""
    for block in owner.blocks(region)[:1]:
        slots = reversed(range(len(owner.piece.blocks[block].arguments)))
        frame.values.update(zip(((~block, slot) for slot in slots), reversed(given), strict=False))


def _split(arrays: list[Buffer | None], types: Sequence[Type]) -> list[Value]:
    if len(types) == 1:
        # A view of several values, such as a list of them, keeps them all alive.
        return [arrays if types[0].kind not in _ARRAYS else [buffer for buffer in arrays if buffer][:1] or [None]]
    values: list[Value] = []
    done = 0
    for type in types:
        values.append(arrays[done : (done := done + len(arrays_of(type)))] or arrays[:1])
    return values


def _assign(frame: Frame, site: Site, arrays: list[Buffer | None]) -> None:
    if site.form.types:
        frame.values.update(((site.index, slot), value) for slot, value in enumerate(_split(arrays, site.form.types)))
