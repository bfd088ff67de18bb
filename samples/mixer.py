"""A small Flax model and its training step, for the samples on cost and memory."""

import flax.linen as nn
import jax
import jax.numpy as jnp

BATCH, TOKENS, WIDTH, CLASSES = 16, 128, 64, 10


class Block(nn.Module):
    @nn.compact
    def __call__(self, x, _=None):
        mixed = nn.Dense(TOKENS, name="tokens")(x.swapaxes(1, 2)).swapaxes(1, 2)
        hidden = nn.gelu(nn.Dense(8 * WIDTH, name="up")(x + mixed))
        return x + nn.Dense(WIDTH, name="down")(hidden), None


class Mixer(nn.Module):
    remat: bool = False
    scan: bool = False

    @nn.compact
    def __call__(self, x):
        block = nn.remat(Block) if self.remat else Block
        if self.scan:
            stacked = nn.scan(block, variable_axes={"params": 0}, split_rngs={"params": True}, length=3)
            x, _ = stacked(name="blocks")(x, None)
        else:
            for number in range(3):
                x, _ = block(name=f"block{number}")(x)
        return nn.Dense(CLASSES, name="head")(x.mean(1))


def training_step(**options):
    """The function, and arguments for it."""
    model = Mixer(**options)

    def train_step(params, x, labels):
        def loss(params):
            return jnp.square(model.apply(params, x) - labels).mean()

        return jax.tree.map(lambda weight, slope: weight - 0.1 * slope, params, jax.grad(loss)(params))

    x = jnp.ones((BATCH, TOKENS, WIDTH))
    return train_step, (model.init(jax.random.key(0), x), x, jnp.ones((BATCH, CLASSES)))
