"""The peak of memory within each call, so that a changed function's calls can be run again without their callers."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from irparse.graph.site import Site
from irparse.measures.facts import Facts
from irparse.measures.liveness import MOST_STEPS, Bodies, Buffer, Frame, Liveness, Value
from irparse.measures.memory import footprint_of_entry, live_bytes


class _Peak(NamedTuple):
    total: int = 0
    temp: int = 0


@dataclass(eq=False)
class _Call:
    """One run of a function, from step `start` up to `end`."""

    trace: "_Trace"
    function: Site
    arguments: list[Value]
    start: int
    end: int = 0
    returned: list[Value] = field(default_factory=list)
    inner: list["_Call"] = field(default_factory=list)
    caller: "_Call | None" = None
    place: int = 0
    """Among the caller's calls."""
    totals: list[int] = field(default_factory=list)
    """The peak in each inner call, and last that of its own steps."""
    temps: list[int] = field(default_factory=list)

    def shared(self) -> list[Buffer]:
        """The buffers that the caller sees too."""
        return list(dict.fromkeys(b for value in (*self.arguments, *self.returned) for b in value if b))

    def with_inner(self) -> list["_Call"]:
        """It and all calls under it, callers first."""
        calls = [self]
        for call in calls:
            calls += call.inner
        return calls


class _Trace(Liveness):
    """A run that remembers its calls."""

    def __init__(self, facts: Facts, entry: Site) -> None:
        self.facts = facts
        self.counted: set[Buffer] = set()
        self.needed_until: dict[Buffer, float] = {}
        self.totals: list[int] = []
        self.temps: list[int] = []
        self._open: list[_Call] = []
        super().__init__(facts, entry)
        self.spent = MOST_STEPS - self._budget

    def _run(self, frame: Frame) -> Iterator[Frame]:
        call = _Call(self, frame.function, frame.arguments, len(self.steps))
        if self._open:
            call.caller, call.place = self._open[-1], len(self._open[-1].inner)
            call.caller.inner.append(call)
        else:
            self.call = call
        self._open.append(call)
        yield from super()._run(frame)
        self._open.pop()
        call.end, call.returned = len(self.steps), frame.returned

    def _finish(self, frame: Frame) -> None:
        self.needed_until = {buffer: buffer.end for buffer in self.buffers}
        super()._finish(frame)
        self.needed_until |= dict.fromkeys((*self.outputs, *self.planned), math.inf)

    def add_up(self, counted: list[Buffer]) -> None:
        """Work out the live bytes at each step."""
        self.counted = set(counted)
        curves = live_bytes(counted), live_bytes([buffer for buffer in counted if buffer.kind == "temporary"])
        self.totals, self.temps = (curve + [0] * (len(self.steps) - len(curve)) for curve in curves)


class _Replay(_Trace):
    """A function in the place of a call. Its first step is 1, and the buffers that it is not given are left out."""

    def __init__(self, facts: Facts, function: Site, call: _Call) -> None:
        self._replaced = call
        self._left_out: set[Buffer] = set()
        self.effect: Hashable = None
        """All that the caller can tell of the run. None if it holds memory beyond the call."""
        super().__init__(facts, function)
        self.add_up([buffer for buffer in self.buffers if buffer not in self._left_out])

    def _entry_arguments(self, entry: Site) -> list[Value]:
        given = self._replaced.arguments
        copies = {buffer: replace(buffer, start=0, end=0) for value in given for buffer in value if buffer}
        self.buffers += copies.values()
        # The call may stand in a loop, which keeps alive what each round needs.
        self._loops.append(Bodies(entry, self.facts.meaning(entry), [], 1))
        return [[buffer and copies[buffer] for buffer in value] for value in given]

    def _finish(self, frame: Frame) -> None:
        old, shared = self._replaced, self.call.shared()
        places, each_round = {buffer: at for at, buffer in enumerate(shared)}, set(self._loops[0].outer)
        if not self.planned:
            self.effect = (
                tuple(tuple(buffer and places[buffer] for buffer in value) for value in frame.returned),
                tuple((buffer.bytes, buffer.end > 0, buffer in each_round) for buffer in shared),
                len(self.steps) > 1,
                bool(self.unknown),
            )
        for buffer, original in zip(shared, old.shared(), strict=False):
            buffer.kind = original.kind
            if old.trace.needed_until[original] >= old.end:
                self.planned.add(buffer)
            if original not in old.trace.counted:
                self._left_out.add(buffer)
        super()._finish(replace(frame, returned=[]))


class CallPeaks:
    """The peaks of some entries, as `footprint` gives them."""

    def __init__(self, facts: Facts, entries: list[Site]) -> None:
        self._calls: defaultdict[str, set[_Call]] = defaultdict(set)
        self._totals: dict[str, int] = {}
        self._temps: dict[str, int] = {}
        self._spent = 0
        for entry in entries:
            self._enter(facts, entry)

    @property
    def peaks(self) -> tuple[int, int]:
        """Of all memory, and of temporary memory."""
        return max(self._totals.values()), max(self._temps.values())

    def put(self, facts: Facts, function: Site) -> bool:
        """Replace the function of that name. False if its callers would notice, and then the peaks are void."""
        for call in list(self._calls[function.node.symbol]):
            for gone in call.with_inner():
                self._calls[gone.function.node.symbol].remove(gone)
            if call.caller is None:
                if bool(self._enter(facts, function).unknown) != bool(call.trace.unknown):
                    return False
            elif not self._replay(facts, function, call, call.caller):
                return False
        # Near the limit on steps, a whole run might be cut short.
        return self._spent < MOST_STEPS

    def _enter(self, facts: Facts, entry: Site) -> _Trace:
        trace = _Trace(facts, entry)
        trace.add_up(list(footprint_of_entry(trace).buffers))
        # An entry's arguments are live before its first step.
        trace.call.start = 0
        self._note(trace, _Peak())
        return trace

    def _replay(self, facts: Facts, function: Site, call: _Call, caller: _Call) -> bool:
        old, new = _Replay(call.trace.facts, call.function, call), _Replay(facts, function, call)
        if new.effect is None or new.effect != old.effect:
            return False
        around = _Peak()
        if call.start < call.end:
            outer = call.trace
            around = _Peak(outer.totals[call.start] - old.totals[1], outer.temps[call.start] - old.temps[1])
        new.call.caller, new.call.place, caller.inner[call.place] = caller, call.place, new.call
        self._note(new, around)
        return True

    def _note(self, trace: _Trace, around: _Peak) -> None:
        """Take in the calls of a trace, given the bytes that are live throughout and that it left out."""
        self._spent += trace.spent
        trace.totals = [live + around.total for live in trace.totals]
        trace.temps = [live + around.temp for live in trace.temps]
        for call in reversed(trace.call.with_inner()):
            self._calls[call.function.node.symbol].add(call)
            edges = [call.start, *(step for inner in call.inner for step in (inner.start, inner.end)), call.end]
            own = [step for span in map(range, edges[::2], edges[1::2]) for step in span]
            call.totals = [*(max(c.totals) for c in call.inner), max((trace.totals[at] for at in own), default=0)]
            call.temps = [*(max(c.temps) for c in call.inner), max((trace.temps[at] for at in own), default=0)]
        call = trace.call
        while call.caller:
            call.caller.totals[call.place], call.caller.temps[call.place] = max(call.totals), max(call.temps)
            call = call.caller
        name = call.function.node.symbol
        self._totals[name], self._temps[name] = max(call.totals), max(call.temps)
