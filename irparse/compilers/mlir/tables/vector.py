"""Operations on the vectors of a CPU's or GPU's registers."""

from dataclasses import replace

from irparse.compilers.mlir.tables.arrays import MEMORY, VIEW, store
from irparse.compilers.mlir.tables.nests import maps_in, nest_of, typed_operands
from irparse.compilers.mlir.tables.printed import first_operand_size, integer
from irparse.compilers.mlir.tables.scalars import MULTIPLY_ADD
from irparse.graph.site import Site
from irparse.knowledge.dialects import Dialect
from irparse.knowledge.meanings import HIDES_CONTRACTIONS, STRUCTURE, Meaning, Rule, free, operand, product, table


def _contract_flops(site: Site) -> int | None:
    nest = nest_of(maps_in(site.attrs.get("indexing_maps", "")), typed_operands(site)[:3])
    return product((2, nest.points())) if nest else None


def _matrix_flops(site: Site) -> int | None:
    return product((2, *(integer(site.attrs.get(key)) for key in ("lhs_rows", "lhs_columns", "rhs_columns"))))


def _outer_product_flops(site: Site) -> int | None:
    return product((len(site.node.operands) - 1, operand(site, 0).size, operand(site, 1).size))


def _counted(entry: Meaning | Rule) -> Meaning | Rule:
    """All of these count in `vector_ops`, also those without a result."""
    if isinstance(entry, Meaning):
        return replace(entry, vector=True)
    return lambda site: replace(entry(site), vector=True)


_VECTOR = table(
    ("yield", STRUCTURE),
    ("contract", free("matmul", flops=_contract_flops)),
    ("matrix_multiply", free("matmul", flops=_matrix_flops)),
    ("outerproduct", free("arithmetic", flops=_outer_product_flops, hides=HIDES_CONTRACTIONS)),
    ("fma", MULTIPLY_ADD),
    ("reduction multi_reduction scan", free("reduction", flops=first_operand_size)),
    ("transpose flat_transpose", free("transpose")),
    ("store transfer_write", store),
    ("load transfer_read maskedload maskedstore compressstore expandload", MEMORY),
    ("""bitcast broadcast constant_mask create_mask deinterleave extract extract_strided_slice extractelement
        from_elements gather insert insert_strided_slice insertelement interleave reshape scalable.extract
        scalable.insert scatter shape_cast shuffle splat step to_elements type_cast""", VIEW),
    ("mask print vscale warp_execute_on_lane_0", free("other")),
)  # fmt: skip

DIALECTS = (Dialect("vector", {name: _counted(entry) for name, entry in _VECTOR.items()}),)
