"""The sizes of GPU launches, which HLO states only for kernels that Triton compiles."""

from irparse.compilers.xla.rules.spellings import number, numbers, output, said
from irparse.graph.site import Site
from irparse.knowledge.meanings import Launch, product

_WARP = 32


def triton_launch(site: Site) -> Launch:
    """A Pallas call states its grid. A fusion has a block for each tile of its first output."""
    text = said(site)
    warps = number(text, "num_warps")
    if not warps:
        return Launch()
    blocks = product(number(text, f"grid_{axis}") for axis in "xyz")
    tile, shape = numbers(text, "sizes|output_tile_sizes"), output(site).shape
    if blocks is None and tile and shape and len(tile) == len(shape) and min(tile) > 0:
        steps = zip(shape, tile, strict=True)
        blocks = product(-(-size // step) if isinstance(size, int) else None for size, step in steps)
    return Launch(blocks, warps * _WARP)
