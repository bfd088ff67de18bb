"""All that Python hands to the page. The scripts are checked against these types: see `declarations`.

The page gets one `Index`, and a store of items that it reads on demand. Lines count from 1 in a document's text,
unless a field says that they are a file's.
"""

from typing import Literal, NamedTuple, TypedDict

Ref = int
"""An item of the store."""
Figures = dict[str, float | None]
"""None is unknown."""


class Inexact(TypedDict):
    """A figure that needs a mark."""

    value: float
    atLeast: bool
    """It is a sum that met an unknown."""
    assumed: bool
    """It rests on the trips that the user gave."""


Amount = float | Inexact


class Delta(TypedDict):
    """A stored list, told by how it differs from the list `base`."""

    base: Ref | None
    fresh: list[object]
    copies: list[int]
    """In threes: how many of `fresh` come next, then a start and a length in `base`. The rest of `fresh` follows."""


class Place(NamedTuple):
    """An operation in the dump."""

    file: int
    """In `Index.files`."""
    line: int
    """Of the file."""
    rank: int
    """How many operations of that line come before it."""


class Kind(TypedDict):
    """What all operations that print alike have in common."""

    name: str
    wraps: str | None
    """The operator that it only runs."""
    inline: bool
    properties: dict[str, list[str]]
    """What a selector can ask of them."""
    attributes: dict[str, str]
    dtypes: list[list[str]]
    """Of each result."""


class OpRow(NamedTuple):
    """An operation of a piece."""

    kind: Ref
    advance: int
    """Lines from the start of the one before it."""
    span: int
    """Lines after its first."""
    block: int
    names: tuple[str, ...]
    operands: tuple[int, ...]
    """In twos: how far back the operation is and which of its results, or a block and -1 less the argument's place."""
    symbol: str
    symbols: tuple[str, ...]


class BlockRow(NamedTuple):
    """A block of a piece. The first holds the names that the piece does not define."""

    owner: int
    line: int
    """From the piece's first line, which is 0."""
    names: list[str]
    dtypes: list[list[str]]


class PieceData(TypedDict):
    """A function, or all that lies outside functions."""

    ops: Ref
    """A `Delta` of `OpRow`s."""
    blocks: list[BlockRow]
    sources: Ref | None
    """A `Delta` with, for each operation, the `Ref` of its `Source` or None."""
    borrows: bool


class Segment(NamedTuple):
    """Some lines of a document: a function, or what lies between two."""

    text: Ref
    """A `Delta` of lines."""
    length: int
    piece: Ref | None
    """The function's `PieceData`."""
    holder: int
    """The operation of the outer piece that holds the function, or -1."""


class Document(TypedDict):
    """One module's text and graph."""

    segments: Ref
    """A `Delta` of `Segment`s."""
    outer: Ref
    """A `PieceData`."""
    origin: list[tuple[int, int, int]]
    """From this line of the text on, the lines are those of this file from this line on."""


class Frame(NamedTuple):
    """A line of the model."""

    file: str | None
    line: int | None
    name: str | None


class Source(TypedDict):
    """Where in the model an operation came from."""

    frame: Frame | None
    name: str | None
    scope: str | None
    stack: Ref | None
    """A list of `Frame`s, innermost first."""
    inferred: bool


class Descent(NamedTuple):
    """What a pass did to `length` operations in a row, counted through the outer piece and then the functions."""

    length: int
    earlier: Place | None
    """What the first of them was before."""
    stride: int
    """1 if the others come from the operations after that one, 0 if they all come from it."""
    event: str
    """Empty if the pass left them alone."""
    inferred: bool


class Section(TypedDict):
    """One function of a diff."""

    title: str
    outside: bool
    """It is what lies outside functions, though its lines span theirs."""
    old: tuple[int, int] | None
    new: tuple[int, int] | None
    anchors: list[list[int]]
    """Stretches that line up: an old line, a new line and a length."""
    minor: bool
    """Nothing but the messages of assertions changed in it."""


class Ops(NamedTuple):
    """Operations in a row. Part 0 is the outer piece, and the functions follow."""

    part: int
    first: int
    length: int


class Drawing(TypedDict):
    """What the page needs, beside the two graphs, to draw any part of a diff."""

    changes: dict[str, list[Ops]]
    """The removed operations of the old side, and the added, changed and moved ones of the new side."""
    twins: list[tuple[int, int, Ops]]
    """From this part and operation on, the old side has what became these new operations."""
    memoryEdges: list[list[tuple[int, int, int]]]
    """For each side: a part, an operation that writes, and one that reads what it wrote."""


class Fusion(NamedTuple):
    """A fusion or new function that a diff made or filled."""

    title: str
    place: Place
    moved: int
    """How many operations went into it."""


class Loop(NamedTuple):
    """One loop of a nest."""

    axis: str
    extent: str
    kind: str
    """Empty if it is serial."""


class Nest(TypedDict):
    """The loops around one block on each side of a diff, from the outermost. None if a side lacks the block."""

    title: str
    function: str | None
    old: list[Loop] | None
    new: list[Loop] | None
    details: list[str]


class Detail(TypedDict):
    """The two sides of a diff, and its drawing."""

    documents: list[Document]
    marks: list[list[tuple[int, str]]]
    """For each side, a first line and a sign for each line from there."""
    reworded: list[int]
    """The new lines of assertions that changed only their message. They have no mark."""
    notes: list[tuple[int, str]]
    sections: list[Section]
    drawing: Drawing
    fusions: list[Fusion]
    nests: list[Nest]


class Summary(NamedTuple):
    """A diff in a few sentences."""

    lines: list[str]
    whole: Ref | None
    """A list of the sentences with nothing left out, if these leave something out."""


class Change(TypedDict):
    """A diff."""

    sizes: list[int]
    """Added, removed, changed and moved."""
    summary: Summary
    added: int
    removed: int
    """The counts by name, in `Index.tables`."""
    complete: bool
    detail: Ref | None
    """None if it is empty, or there was no room."""


class Step(TypedDict):
    """A snapshot, and the pass that led to it."""

    number: int
    name: str
    when: str | None
    depth: int
    scope: str | None
    level: str
    headline: str
    undoes: str | None
    dropped: tuple[str, list[str]] | None
    """A sentence and their names, if some functions are no longer shown from here on."""
    damaged: bool
    diagnostics: list[str]
    metrics: int
    categories: int
    counts: int
    """These three are in `Index.tables`."""
    change: Change | None
    group: Summary
    """What the passes inside it did together."""
    document: Document | None
    extent: tuple[int, int, int]
    """The file that prints it, and its first and last line there."""
    history: Ref | None
    """A list of `Descent`s."""


class Kernel(TypedDict):
    """A row of the cost table. The figures cover all its runs."""

    name: str
    category: str
    place: Place
    source: str
    scope: str
    inferred: bool
    runs: Amount
    flops: Amount
    bytes: Amount
    floor: Amount | None
    bound: str | None
    seconds: float | None
    calls: int | None
    """The time and the calls are those of the whole profile."""
    point: tuple[float, float] | None
    """Its FLOPs for each byte that it touches, and its FLOPs a second: as measured, or else at its floor."""


class Share(NamedTuple):
    """The part of a kernel that one line and layer are charged with."""

    kernel: int
    layer: str
    source: str
    flops: Amount
    bytes: Amount
    floor: Amount | None
    seconds: float | None


class Roofs(TypedDict):
    """A device's limits, in bytes or FLOPs a second."""

    device: str
    bandwidth: float
    rates: list[tuple[str, float]]
    """The kinds of arithmetic that the program does, each with its peak."""


class CostData(TypedDict):
    """Where the work of one snapshot goes."""

    step: int
    kernels: list[Kernel]
    shares: list[Share]
    flops: Amount
    bytes: Amount
    floor: Amount | None
    seconds: float | None
    """The time in the whole profile."""
    secondsPerCall: float | None
    """None if the profile does not count calls."""
    roofs: Roofs | None
    notes: list[str]
    entries: list[str]


class Finding(TypedDict):
    """One thing to fix."""

    kind: str
    summary: str
    others: tuple[str, ...]
    """The further cases that the summary counts."""
    advice: str
    secondsSaved: float | None
    bytesSaved: int | None
    kernel: str | None
    place: tuple[int, int] | None
    """A file, and a line of it."""
    source: str
    scope: str
    inferred: bool


class AdviceData(TypedDict):
    """What `advise` says of one snapshot. The floor and the times are in its `CostData`."""

    device: str | None
    capacity: int | None
    bound: tuple[str, float] | None
    """What sets most of the floor, and its share of it."""
    fused: bool
    peak: Amount
    needed: int
    """The bytes that decide whether it fits: the peak, or what is set aside if that is more."""
    estimated: bool
    fits: bool | None
    findings: list[Finding]
    kindsChecked: int


class Buffer(TypedDict):
    """Some memory, which is live from `start` to `end` of the schedule, both included."""

    name: str
    bytes: float | None
    type: str
    kind: str
    start: int
    end: int
    place: Place | None
    source: str
    scope: str
    inferred: bool


class MemoryData(TypedDict):
    """What is live along the schedule of one snapshot."""

    step: int
    peakBytes: Amount
    setAside: list[tuple[str, Amount]]
    otherSpaces: list[tuple[str, Amount]]
    estimated: bool
    known: bool
    peak: int
    """The point of the schedule."""
    schedule: list[tuple[str, Place] | None]
    buffers: list[Buffer]
    notes: list[str]
    entries: list[str]


class Timeline(TypedDict):
    """One compiled module, or one compilation nested in another."""

    name: str
    run: int
    """In a comparison, 0 for the first run and 1 for the second."""
    nested: bool
    unfinished: str | None
    steps: list[Step]
    advice: Ref | str
    cost: Ref | str
    memory: Ref | str
    """An `AdviceData`, a `CostData` and a `MemoryData`, or a sentence on why there is none."""
    assumed: list[str]
    """The metrics that rest on the trips that the user gave."""


StepAt = tuple[int, int]
"""A timeline, and a step of it."""
FigureRow = tuple[str, float | None, float | None]


class Divergence(TypedDict):
    """The first point at which two runs differ."""

    where: str
    reason: str
    steps: list[StepAt]
    change: Change


class ChangeRow(NamedTuple):
    """A layer, line, category or buffer in both runs."""

    layer: str
    source: str
    kind: str
    figures: dict[str, tuple[Amount, Amount]]


class Difference(TypedDict):
    """What accounts for the difference between two runs of one module."""

    cost: dict[str, list[ChangeRow]]
    """The rows of each grouping."""
    memory: list[ChangeRow]
    """What is live at either peak."""


class Pairing(TypedDict):
    """One module in both runs."""

    name: str
    timelines: list[int]
    divergence: Divergence | None
    end: Change
    figures: list[FigureRow]
    newFindings: list[Finding]
    """Those that only the second run has."""
    difference: Ref | None
    """A `Difference`. None if one of the runs has no figures."""


class ComparisonData(TypedDict):
    """Two runs."""

    runs: list[str]
    verdict: Literal["same", "different", "unknown"]
    pairings: list[Pairing]
    unpaired: list[int]
    figures: list[FigureRow]
    caveats: list[str]
    unread: list[str]


class Offender(TypedDict):
    """An operation that counts towards a broken rule."""

    name: str
    function: str | None
    file: int
    line: int | None
    source: str
    scope: str
    inferred: bool
    note: str
    new: bool | None
    passName: str | None
    """None if the check did not trace it."""
    passAt: StepAt | None


class RuleData(TypedDict):
    """One rule on one module."""

    rule: str
    module: str | None
    status: Literal["passed", "improved", "failed", "error"]
    message: str
    causes: list[tuple[str, list[str]]]
    """Each with the further ones that it stands for, if it is like "and 3 more"."""
    at: StepAt | None
    """Where it was checked."""
    passAt: StepAt | None
    offenders: list[Offender]
    moreOffenders: int
    unlisted: list[Ref]
    """The `moreOffenders`, as lists of `Offender`s. There are fewer only if the report ran out of room."""


class CheckData(TypedDict):
    """The result of the gate."""

    tally: str
    rules: list[RuleData]


class Index(TypedDict):
    """What the page starts from."""

    title: str
    timelines: list[Timeline]
    main: int
    """The timeline that is shown first."""
    tables: list[Figures]
    files: list[str]
    categories: list[str]
    dtypes: dict[str, str]
    """Other spellings of dtypes, for selectors."""
    wrapped: list[str]
    """Every name that is some `Kind.wraps`."""
    unread: list[str]
    notes: list[str]
    comparison: ComparisonData | None
    check: CheckData | None
