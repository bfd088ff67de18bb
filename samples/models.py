"""The project's own small models: a three-layer residual MLP for TVM and for JAX, with ways to make it worse.

    python samples/models.py tvm|jax [no-fusion|transpose|bfloat16|upcast|loop|loop-copy]
"""

import os
import sys

WIDTH = 16
BATCH = 4


def relax_mlp(variant=""):
    from tvm import relax

    dtype = "bfloat16" if variant in ("bfloat16", "upcast") else "float32"
    tensor = getattr(relax, "TensorType", None) or relax.TensorStructInfo
    x = relax.Var("x", tensor((BATCH, WIDTH), dtype))
    weights = [relax.Var(f"w{layer}", tensor((WIDTH, WIDTH), dtype)) for layer in range(3)]
    builder = relax.BlockBuilder()
    with builder.function("main", [x, *weights]):
        with builder.dataflow():
            hidden = x
            for layer, weight in enumerate(weights):
                if variant == "transpose" and layer == 1:
                    weight = builder.emit(relax.op.permute_dims(weight))
                product = builder.emit(relax.op.matmul(hidden, weight))
                if variant == "upcast" and layer == 1:
                    wide = relax.op.nn.relu(relax.op.astype(product, "float32"))
                    active = builder.emit(relax.op.astype(wide, dtype))
                else:
                    active = builder.emit(relax.op.nn.relu(product))
                hidden = builder.emit(relax.op.add(active, hidden)) if layer else active
            if variant.startswith("loop"):
                hidden = builder.emit_te(_running_sum, hidden, variant == "loop-copy")
            output = builder.emit_output(hidden)
        builder.emit_func_output(output)
    return builder.get()


def _running_sum(rows, copies):
    """A loop over the rows; with `copies`, each step first copies its row to a scratch buffer."""
    from tvm import te

    source = te.compute(rows.shape, lambda i, j: rows[i, j], name="copy") if copies else rows
    row = te.reduce_axis((0, rows.shape[0]), name="row")
    return te.compute((rows.shape[1],), lambda j: te.sum(source[row, j], axis=row), name="total")


def compile_with_tvm(variant="", instruments=()):
    import tvm
    from tvm import relax

    target = tvm.target.Target("llvm")
    disabled = ["FuseOps"] if variant == "no-fusion" else []
    module = relax_mlp(variant)
    with tvm.transform.PassContext(opt_level=3, disabled_pass=disabled, instruments=list(instruments)):
        return tvm.compile(module, target, relax_pipeline=relax.get_default_pipeline(target))


def jax_mlp(variant=""):
    """The function and its arguments."""
    import jax
    import jax.numpy as jnp
    import numpy

    def mlp(x, weights):
        hidden = x
        for layer, weight in enumerate(weights):
            product = hidden @ weight
            if variant == "upcast" and layer == 1:
                active = jnp.tanh(product.astype(jnp.float32)).astype(x.dtype)
            else:
                active = jnp.tanh(product)
            hidden = hidden - active if layer else active
        if variant.startswith("loop"):
            hidden = sum(jax.lax.fori_loop(0, 1000, step, (hidden, hidden * 2)))
        return hidden.T if variant == "transpose" else hidden

    def step(_, pair):
        # Swapping the two buffers leaves XLA no way to update them in place.
        first, second = pair
        return (second, jnp.sin(first)) if "loop-copy" in variant else (jnp.sin(first), second)

    dtype = jnp.bfloat16 if variant in ("bfloat16", "upcast") else jnp.float32
    return mlp, (numpy.ones((BATCH, WIDTH), dtype), [numpy.ones((WIDTH, WIDTH), dtype)] * 3)


def compile_with_jax(variant=""):
    os.environ.setdefault("JAX_PLATFORMS", "cpu")
    import jax

    function, arguments = jax_mlp(variant)
    options = {"xla_disable_hlo_passes": "fusion"} if variant.endswith("no-fusion") else {}
    return jax.jit(function).lower(*arguments).compile(compiler_options=options)


if __name__ == "__main__":
    {"tvm": compile_with_tvm, "jax": compile_with_jax}[sys.argv[1]](*sys.argv[2:])
