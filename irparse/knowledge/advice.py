"""What advice needs to know of one compiler: the signs of each mistake, and its remedy in the framework's words."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from irparse.graph.program import Program
from irparse.graph.site import Site
from irparse.knowledge.registry import Topic
from irparse.knowledge.remarks import Remarks

KINDS = (
    "does_not_fit", "large_temporary", "not_donated", "copy_in_loop", "upcast", "slow_precision", "resharding",
    "host_call", "graph_break", "large_constant", "unrolled", "padding", "small_kernels", "unfused", "strided",
)  # fmt: skip
"""Each has a module of its name in `analysis/advice/kinds`."""

PLAIN_REMEDIES = {
    "does_not_fit": "Use a smaller batch, or compute the largest values in parts.",
    "does_not_fit.weights": "Split the weights over more devices, or store them in a narrower type.",
    "large_temporary": "Compute it in parts, so that the whole of it never exists.",
    "copy_in_loop": "Update it in place, and read it only after the update.",
    "upcast": "Convert both operands to {narrow} before the matmul, and accumulate in {wide}.",
    "slow_precision": "Use the default precision, unless the result needs these digits.",
    "padding": "Choose sizes that are multiples of the tiles.",
    "small_kernels": "Give each kernel more work, with a larger batch or more fusion.",
}
"""For IR of no known framework, and for what an advisor does not word itself."""


@dataclass(frozen=True)
class Advisor:
    """One framework's part of the advice. A kind without a remedy here or in `PLAIN_REMEDIES` is not looked for."""

    knows: Callable[[Program], bool]
    """Whether a program is this framework's. Of several advisors, the first is taken."""
    remedies: Mapping[str, str] = field(default_factory=dict)
    """By kind, or by `kind.case` for one of its cases. Each is a template for `str.format`."""
    is_fused: Callable[[Program], bool] = lambda _: False
    """Whether its kernels are those that will run. Before fusion, most values are never stored."""
    has_model_types: Callable[[Program], bool] = lambda _: True
    """Whether its matmuls have the types that the model gave them, and not wider ones that the compiler chose."""
    for_accelerator: Callable[[Program], bool] = lambda _: False
    """Whether it shows that it is compiled for a device with a matrix unit."""
    host_call: Callable[[Site], str | None] = lambda _: None
    """Names the way in which an operation waits for the host."""
    is_captured: Callable[[Site], bool] = lambda _: False
    """Whether a constant is an array of the model's, and not one that the compiler worked out."""
    is_constraint: Callable[[Site], bool] = lambda _: False
    """Whether the model prescribes a sharding with this operation."""
    starts_unsharded: bool = False
    """Whether the model's own program has whole arrays, of which the compiled one has a device's parts."""
    swaps_axes: Callable[[Site], bool] = lambda _: False
    """Whether a collective only exchanges two axes of the mesh."""
    takes_own_part: Callable[[Site], bool] = lambda _: False
    """Whether a kernel keeps only this device's part of a value."""
    skips_matrix_unit: Callable[[Site], bool] = lambda _: False
    """Whether a kernel's schedule does its matmul with ordinary arithmetic."""
    is_full_f32: Callable[[Site, Sequence[Remarks]], bool] = lambda *_: False
    """Whether the compiler remarked that an f32 matmul like this one stays off the tensor cores."""
    may_hide_breaks: Callable[[Program, Collection[str], Sequence[Remarks]], bool] = lambda *_: False
    """Whether its run, with modules of these names, may have graph breaks that its remarks do not report."""
    shows_graph: Callable[[str], bool] = lambda _: True
    """Whether a text still shows values flowing between kernels. It is asked of the last snapshot first."""
    shows_tiles: Callable[[str], bool] = lambda _: True
    """Whether a text still shows how a schedule pads its tiles."""
    why_unfused: Callable[[Site, Site, int, Callable[[], Program]], str | None] = lambda *_: None
    """Given two kernels, how many users the value between them has, and the model's own program, returns a case
    of `unfused`. None means that the user can do nothing about it."""
    reasons: Mapping[str, str] = field(default_factory=dict)
    """Each of those cases, as the end of a sentence."""

    def remedy(self, keys: Sequence[str]) -> str | None:
        """Return its own wording for the first key that has one, and else the plain wording."""
        return next((table[key] for table in (self.remedies, PLAIN_REMEDIES) for key in keys if key in table), None)


ADVICE: Topic[Advisor] = Topic("advice")


def advisor_of(program: Program) -> Advisor:
    """Return the program's advisor, or else a plain one."""
    return next((advisor for advisor in ADVICE if advisor.knows(program)), Advisor(lambda _: True))
