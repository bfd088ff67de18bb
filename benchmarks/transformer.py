"""Writes XLA's dump of every pass of a training step: an unrolled transformer in Flax, with AdamW.

python benchmarks/transformer.py DIR [--unfused]
"""

import argparse
import os

os.environ["JAX_PLATFORMS"] = "cpu"

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax

WIDTH, HEADS, TOKENS, VOCABULARY = 256, 8, 128, 1000


def rotary(x):
    half = x.shape[-1] // 2
    angles = jnp.arange(x.shape[1])[:, None, None] * 1e4 ** (-jnp.arange(half) / half)
    first, second, cos, sin = x[..., :half], x[..., half:], jnp.cos(angles), jnp.sin(angles)
    return jnp.concatenate([first * cos - second * sin, first * sin + second * cos], -1)


class Layer(nn.Module):
    @nn.compact
    def __call__(self, x):
        normal = nn.LayerNorm()(x)
        q, k, v = (nn.DenseGeneral((HEADS, WIDTH // HEADS), name=name)(normal) for name in ("q", "k", "v"))
        q, k = rotary(nn.RMSNorm()(q)), rotary(nn.RMSNorm()(k))
        attended = nn.dot_product_attention(q, k, v, mask=nn.make_causal_mask(x[..., 0]))
        x = x + nn.DenseGeneral(WIDTH, axis=(-2, -1), name="out")(attended)
        normal = nn.LayerNorm()(x)
        gated = nn.gelu(nn.Dense(4 * WIDTH, name="gate")(normal)) * nn.Dense(4 * WIDTH, name="up")(normal)
        return x + nn.Dense(WIDTH, name="down")(gated)


class Transformer(nn.Module):
    layers: int

    @nn.compact
    def __call__(self, tokens):
        x = nn.Embed(VOCABULARY, WIDTH)(tokens)
        for _ in range(self.layers):
            x = Layer()(x)
        return nn.Dense(VOCABULARY)(nn.LayerNorm()(x))


def training_step(layers):
    """The step, lowered."""
    model, optimizer = Transformer(layers), optax.chain(optax.clip_by_global_norm(1.0), optax.adamw(1e-3))

    def loss(weights, tokens):
        logits = model.apply(weights, tokens[:, :-1])
        return optax.softmax_cross_entropy_with_integer_labels(logits, tokens[:, 1:]).mean()

    def step(weights, state, tokens):
        updates, state = optimizer.update(jax.grad(loss)(weights, tokens), state, weights)
        return optax.apply_updates(weights, updates), state

    tokens = jax.ShapeDtypeStruct((4, TOKENS + 1), "int32")
    weights = jax.eval_shape(model.init, jax.random.key(0), tokens)
    return jax.jit(step).lower(weights, jax.eval_shape(optimizer.init, weights), tokens)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--layers", type=int, default=32)
    parser.add_argument("--without", metavar="PASS", help="a pass to turn off, for a run that differs from there on")
    options = parser.parse_args()
    # With the pattern ".*", XLA leaves out the passes that changed nothing.
    settings = {"xla_dump_to": options.folder, "xla_dump_hlo_pass_re": ".+"}
    if options.without:
        settings["xla_disable_hlo_passes"] = options.without
    training_step(options.layers).compile(compiler_options=settings)
