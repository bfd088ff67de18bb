"""Kernels for the tests against Triton. As a script, it compiles one: `triton_kernels.py matmul 90`. It needs no GPU."""

import sys

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def matmul(a, b, c, K: tl.constexpr):
    rows, columns, inner = tl.program_id(0) * 128 + tl.arange(0, 128), tl.arange(0, 64), tl.arange(0, 32)
    total = tl.zeros((128, 64), tl.float32)
    for k in range(0, K, 32):
        left = tl.load(a + rows[:, None] * K + (k + inner)[None, :])
        total = tl.dot(left, tl.load(b + (k + inner)[:, None] * 64 + columns[None, :]), total)
    tl.store(c + rows[:, None] * 64 + columns[None, :], total.to(tl.float16))


@triton.jit
def softmax(x, y, n):
    at = tl.program_id(0) * n + tl.arange(0, 128)
    row = tl.load(x + at, mask=tl.arange(0, 128) < n, other=-float("inf"))
    row = tl.exp(row - tl.max(row, 0))
    tl.store(y + at, row / tl.sum(row, 0), mask=tl.arange(0, 128) < n)


@triton.jit
def attention(q, k, v, out, n):
    tile = tl.arange(0, 64)[:, None] * 32 + tl.arange(0, 32)[None, :]
    queries = tl.load(q + tile)
    top, weight = tl.full((64,), -1e9, tl.float32), tl.zeros((64,), tl.float32)
    total = tl.zeros((64, 32), tl.float32)
    for start in range(0, n, 64):
        scores = tl.dot(queries, tl.trans(tl.load(k + start * 32 + tile)))
        new_top = tl.maximum(top, tl.max(scores, 1))
        shares, fade = tl.exp2(scores - new_top[:, None]), tl.exp2(top - new_top)
        total = tl.dot(shares.to(tl.float16), tl.load(v + start * 32 + tile), total * fade[:, None])
        top, weight = new_top, weight * fade + tl.sum(shares, 1)
    tl.store(out + tile, (total / weight[:, None]).to(tl.float16))


@triton.jit
def atomics(x, counts, lock):
    at = tl.arange(0, 128)
    while tl.atomic_cas(lock, 0, 1) == 1:
        pass
    values = tl.load(x + at)
    before = tl.atomic_add(counts + tl.arange(0, 32), tl.histogram(values.to(tl.int32), 32))
    tl.atomic_max(x + at, tl.clamp(tl.sqrt_rn(values), 0.0, 1.0) + tl.div_rn(values, 3.0))
    if tl.num_programs(0) > 1:
        tl.device_print("before", tl.umulhi(before, before))
    tl.debug_barrier()
    tl.atomic_xchg(lock, 0)


@triton.jit(noinline=True)
def twice(value):
    return value * 2, value + 1


@triton.jit
def scans(x, y, n):
    at = tl.arange(0, 128)
    values = tl.load(x + at)
    sums, best = tl.cumsum(values, 0), tl.argmax(values, 0)
    left, right = tl.split(tl.reshape(sums, (64, 2)))
    mixed = tl.reshape(tl.join(right, left), (128,)) + tl.gather(values, 127 - at, 0)
    mixed = tl.inline_asm_elementwise("abs.f32 $0, $1;", "=r,r", [mixed], tl.float32, True, 1)
    first, second = twice(n)
    address = (y.to(tl.int64) + 512).to(tl.pointer_type(tl.float32))
    tl.store(address + at + best + first + second, tl.extra.libdevice.tanh(mixed))


@triton.jit
def descriptors(a, b, c, n, SPECIALIZE: tl.constexpr):
    left = tl.make_tensor_descriptor(a, [n, n], [n, 1], [128, 64])
    right = tl.make_tensor_descriptor(b, [n, n], [n, 1], [64, 64])
    out = tl.make_tensor_descriptor(c, [n, n], [n, 1], [128, 64])
    total = tl.zeros((128, 64), tl.float32)
    for k in tl.range(0, n, 64, warp_specialize=SPECIALIZE):
        total = tl.dot(left.load([0, k]), right.load([0, k]).T, total)
    out.store([0, 0], total.to(tl.float16))


@triton.jit
def cube(x, y):
    """Its layouts are slices of slices of slices."""
    side = tl.arange(0, 4)
    at = side[:, None, None, None] * 64 + side[None, :, None, None] * 16 + side[None, None, :, None] * 4
    values = tl.load(x + at + side[None, None, None, :])
    tl.store(y + side, tl.sum(tl.sum(tl.sum(values, 3), 2), 1))


@triton.jit
def halved(value):
    return value / 2


@triton.jit
def rarities(a, scales, out, flags):
    tile = tl.arange(0, 128)[:, None] * 128 + tl.arange(0, 128)[None, :]
    factors = tl.load(scales + tl.arange(0, 128)[:, None] * 4 + tl.arange(0, 4)[None, :])
    values = tl.load(a + tile)
    total = tl.dot_scaled(values, factors, "e5m2", values, factors, "e5m2")
    ready = tl.atomic_poll(flags, 1, timeout_ns=100)
    seen = tl.atomic_load(flags + tl.arange(0, 1)).item() + tl.atomic_load(flags + 1, ready)
    tl.atomic_store(flags, seen)
    tl.store(out + tl.arange(0, 128), tl.map_elementwise(halved, tl.sum(total, 1)))


TYPES = {
    rarities: "*fp8e5 *u8 *fp32 *i32",
    cube: "*fp32 *fp32",
    matmul: "*fp16 *fp16 *fp16 constexpr",
    softmax: "*fp32 *fp32 i32",
    attention: "*fp16 *fp16 *fp16 *fp16 i32",
    atomics: "*fp32 *i32 *i32",
    scans: "*fp32 *fp32 i32",
    descriptors: "*fp16 *fp16 *fp16 i32 constexpr",
}


def build(name, arch, warps=4):
    kernel = globals()[name]
    signature = dict(zip(kernel.arg_names, TYPES[kernel].split(), strict=True))
    constants = {key: value for key, value in (("K", 256), ("SPECIALIZE", arch == 100)) if key in signature}
    aligned = {(at,): [["tt.divisibility", 16]] for at, type in enumerate(signature.values()) if type != "constexpr"}
    target = GPUTarget("cuda", arch, 32) if isinstance(arch, int) else GPUTarget("hip", arch, 64)
    return triton.compile(ASTSource(kernel, signature, constants, aligned), target, {"num_warps": warps})


if __name__ == "__main__":
    build(sys.argv[1], int(sys.argv[2]) if sys.argv[2].isdigit() else sys.argv[2], *map(int, sys.argv[3:]))
