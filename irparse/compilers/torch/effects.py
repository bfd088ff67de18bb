"""Which of PyTorch's operators keep their order, and what they do to memory."""

import re
from collections.abc import Callable, Mapping

from irparse.graph.piece import Access, Effect, Form

RETURN = Form("core.return", effect=Effect.READ)


def _names(text: str) -> Callable[[str], object]:
    return re.compile("|".join(text.split())).fullmatch


_PURE = _names(r"(?:prim|onnx)\.Constant prim\.(?:List|Tuple|Dict)Construct prim\.Tuple(?:Unpack|Index|Slice)")
_IN_PLACE = _names(r"""
    \w++\.\w*[^_]_ aten\.__i(?:add|sub|mul|div|and|or|xor|lshift|rshift)__ prim\.SetAttr
    aten\.(?:append|extend|insert|pop|popitem|remove|clear|update|setdefault|reverse|_set_item|Delete)
""")
# Random numbers, running statistics, input and output, and calls of code that the graph does not show.
_ORDERED = _names(r"""
    aten\.(?:rand\w*|normal|bernoulli|multinomial|poisson|binomial|rrelu\w*|\w*dropout|\w*(?:batch|instance)_norm\w{0,40})
    aten\.(?:manual_seed|set_grad_enabled|backward|warn|save|wait|lstm|gru|rnn_\w++|scaled_dot_product_attention)
    prim\.(?:Print|RaiseException|Call\w++|PythonOp|Enter|Exit|fork|awaitable\w*|rpc_\w++|Bail\w++|AddStatValue|TimePoint)
    prim\.(?:DifferentiableGraph|FallbackGraph|IgnoredPythonOp|Store|Load) (?!(?:aten|prim|onnx|quantized)\.).*
""")
_VIEWS = _names(r"""
    aten\.(?:view|view_as|reshape|flatten|select|slice|narrow|t|transpose|permute|squeeze|unsqueeze|expand|expand_as)
    aten\.(?:detach|as_strided|diagonal|unfold|contiguous) prim\.(?:profile|unchecked_cast)
""")
_FX_IN_PLACE = _names(r"""
    (?!operator\.).*[^_]_
    operator\.(?:setitem|i(?:add|sub|mul|truediv|floordiv|mod|pow|matmul|and|or|xor|lshift|rshift))
    torch\.Tensor\.__(?:setitem|i(?:add|sub|mul|div|and|or|xor|lshift|rshift))__
""")
_FX_AS_ATEN = re.compile(r"\A(?:torch\.(?>\w++\.)*+|prims\.|operator\.|builtins\.|math\.)")
_FX_ORDERED = _names(r"""
    aten\.\w*(?:assert|print|check|dropout|autocast|grad_enabled|rand|uniform|seed|attention|resize|gumbel)\w{0,60}
    aten\.(?:sym_constrain_range\w*|exponential|geometric|cauchy|log_normal|normal_functional|dropout\dd)
""")


def effects(name: str, operands: int) -> tuple[Effect, Access | None]:
    """Any tensor or list may be changed in place, so even an operator that changes nothing reads memory."""
    if _PURE(name):
        return Effect.NONE, None
    every = tuple(range(operands))
    if _IN_PLACE(name):
        return Effect.WRITE, Access(every, (0,), partial=True, view_of=0 if name.endswith("_") else None)
    effect = Effect.WRITE if _ORDERED(name) else Effect.READ
    return effect, Access(every, view_of=0 if _VIEWS(name) else None)


def fx_effects(name: str, operands: int, attrs: Mapping[str, str]) -> tuple[Effect, Access | None]:
    """Give an FX node's effects. Functions and methods also stand for ATen's operators, and options make them write."""
    every = tuple(range(operands))
    if name == "fx.get_attr":
        return Effect.NONE, None
    if _FX_IN_PLACE(name) or attrs.get("inplace") == "True":
        return Effect.WRITE, Access(every, (0,), partial=True, view_of=0)
    if "%" in attrs.get("out", ""):
        return Effect.WRITE, Access(every, every, partial=True)
    plain = _FX_AS_ATEN.sub("aten.", name).replace("aten.getitem", "aten.select")
    effect, access = effects(plain, operands)
    return Effect.WRITE if _FX_ORDERED(plain) else effect, access
