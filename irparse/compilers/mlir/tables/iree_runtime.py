"""IREE's dialects that schedule dispatches and drive a device: stream, hal and vm."""

from collections.abc import Callable

from irparse.compilers.mlir.tables.arrays import MEMORY, VIEW
from irparse.compilers.mlir.tables.control import BOOKKEEPING, BRANCH
from irparse.compilers.mlir.tables.iree import DATA, DECLARATION, OPAQUE_DISPATCH, TRANSFER, dispatch
from irparse.knowledge.dialects import Dialect
from irparse.knowledge.meanings import ALLOCATION, CONSTANT, STRUCTURE, Meaning, Rule, call, free, kernel, table

_COLLECTIVE = kernel("collective", None)

_STREAM = table(
    ("return yield async.func cmd.func", STRUCTURE),
    ("executable executable.export executable.end", DECLARATION),
    ("tensor.dispatch async.dispatch cmd.dispatch", dispatch),
    ("async.call cmd.call", call),
    ("async.collective cmd.collective", _COLLECTIVE),
    ("tensor.constant async.constant file.constant", DATA),
    ("resource.alloc resource.alloca", ALLOCATION),
    ("async.clone async.copy cmd.copy", TRANSFER),
    ("async.slice tensor.slice", VIEW),
    ("""async.load async.store async.parameter.load cmd.parameter.load resource.load resource.store tensor.load
        tensor.store tensor.parameter.load""", MEMORY),
    ("""async.alloca async.barrier async.cast async.concurrent async.execute async.fill async.parameter.gather
        async.parameter.read async.parameter.scatter async.parameter.write async.splat async.transfer async.update
        binding.subspan channel.count channel.create channel.rank channel.split cmd.concurrent cmd.discard cmd.execute
        cmd.fill cmd.flush cmd.invalidate cmd.parameter.gather cmd.parameter.read cmd.parameter.scatter
        cmd.parameter.write cmd.serial context.resolve dispatch.workgroup.count dispatch.workgroup.id
        dispatch.workgroup.size file.read file.write parameter.gather parameter.load parameter.read parameter.scatter
        parameter.write resource.constants resource.dealloca resource.is_terminal resource.pack resource.release
        resource.retain resource.size resource.subview resource.transients resource.try_map tensor.clone tensor.empty
        tensor.encode tensor.export tensor.fill tensor.import tensor.parameter.write tensor.sizeof tensor.splat
        tensor.trace tensor.update test.timeline_aware test.timeline_op timepoint.await timepoint.barrier
        timepoint.chain_external timepoint.export timepoint.immediate timepoint.import timepoint.join""", BOOKKEEPING),
)  # fmt: skip
_HAL = table(
    ("return", STRUCTURE),
    ("command_buffer.dispatch command_buffer.dispatch.indirect dispatch.extern", OPAQUE_DISPATCH),
    ("command_buffer.collective", _COLLECTIVE),
    ("buffer.load buffer.store interface.constant.load instrument.memory.load instrument.memory.store", MEMORY),
)
_VM = table(
    ("module func initializer return yield", STRUCTURE),
    ("call call.variadic call.yieldable call.variadic.yieldable", call),
    ("rodata const.ref.rodata", DATA),
    ("const.ref.zero", free("constant")),
    ("br cond_br br_table", BRANCH),
    ("export", free("other", callees=DECLARATION.callees)),
)


def _by_first_word(*rows: tuple[str, Meaning]) -> Callable[[str], Meaning | Rule | None]:
    """These dialects name an operation after its object or verb, and add variants and types after a dot."""
    words = table(*rows)
    return lambda name: words.get(name.partition(".")[0])


_HAL_OBJECTS = _by_first_word(
    ("executable", DECLARATION),
    ("""allocator buffer buffer_usage buffer_view channel command_buffer descriptor_set_layout device devices
        element_type encoding_type ex executable_end fence instrument interface memory_type pipeline_layout
        tensor""", BOOKKEEPING),
)  # fmt: skip
_VM_VERBS = _by_first_word(
    ("const", CONSTANT),
    ("""abs add and assign atan atan2 bitcast break buffer cast ceil check cmp cond_break cond_fail cos ctlz discard div
        erf exp exp2 expm1 ext fail floor fma fpowi global import list log log10 log1p log2 max min module_terminator
        mul neg not optimization_barrier or pow print rem rodata round rsqrt select shl shr sin sqrt sub switch tanh
        trace trunc xor""", BOOKKEEPING),
)  # fmt: skip

DIALECTS = (
    Dialect("stream", _STREAM),
    Dialect("hal", _HAL, family=_HAL_OBJECTS),
    Dialect("vm", _VM, family=_VM_VERBS),
)
