"""The names that JAX and TensorFlow give operations: `jit(step)/transpose(jvp(Model))/while/body/attn/dot_general`."""

import re

from irparse.knowledge.sources import Framework, Layer

_LONGEST_NAME = 2000
_TOKEN = re.compile(r"([\w.\-<>]*+)\(|\)|\[[^\]]*+\]?|/|[^()\[/]++")
_COMBINED = re.compile(r"(?<![^/])\([^:]*+:")
_COMPILED = frozenset({"jit", "pjit", "pmap", "xla_call", "xla_pmap", "xmap"})
"""What these wrap is the name of a function, and no layer."""
_CONTROL = re.compile(
    r"while|body|cond|body_pred|scan|branch_\d++_fun|closed_call|core_call|checkpoint|remat2?|rematted_computation|pjit|jit"
    r"|shard_map|shmap_body|custom_[jv][vj]p_call\w*+|(?:Stateful)?PartitionedCall(?:_\d++)?|gradient_tape|gradients|.*->.*"
)


def _layer(name: str) -> Layer:
    # XLA joins the names of merged operations with semicolons.
    name = name[:_LONGEST_NAME].partition(";")[0]
    # It also writes them as `layer/(up/dot:down/dot)`. Then the operation belongs to the layer that they share.
    combined = _COMBINED.search(name.partition("[")[0])
    name = name[: combined.start()] if combined else name
    parts: list[str] = []
    wrappers: list[tuple[str, int]] = []
    backward = name.startswith(("gradient_tape/", "gradients/"))
    ends_in_primitive = False
    for token in _TOKEN.finditer(name):
        text = token[0]
        if token[1] is not None:
            wrappers.append((token[1], len(parts)))
            backward |= token[1] == "transpose"
        elif text == ")" and wrappers:
            wrapper, start = wrappers.pop()
            inside = parts[start:]
            # A rematerialised block repeats the scopes that it was traced in.
            if wrapper in _COMPILED or (inside and parts[:start][-len(inside) :] == inside):
                del parts[start:]
            elif wrapper == "jvp" and inside and parts[: len(inside)] == inside:
                # The backward pass of a custom derivative gives its path again, from the model down.
                del parts[:start]
            ends_in_primitive = False
        elif text[0] not in "/[)" and name[token.start() - 1 : token.start()] != "]":
            ends_in_primitive = not _CONTROL.fullmatch(text)
            if ends_in_primitive:
                parts.append(text)
    root = name.partition("/")[0] if name.partition("(")[0] in _COMPILED else ""
    return Layer(tuple(parts[:-1] if ends_in_primitive and not combined else parts), backward, root)


SOURCES = (
    Framework(
        r"/(?:jax|jaxlib|optax|haiku|chex)/(?:_src|experimental|nn|numpy)/|/flax/(?:core|linen|nnx)/|/equinox/(?:nn/|_)"
        r"|/tensorflow/python/|/keras/(?:src|engine|layers)/",
        _layer,
    ),
)
