"""The MLIR reader and the bindings against upstream's `mlir.ir`. This runs with neither JAX nor TVM installed."""

import io

import pytest
from compilers import need
from test_differential_mlir import disagreements

import irparse
from irparse import Rejected, from_mlir, verify
from irparse.compilers.mlir.binaries import BYTECODE

MODEL = """
#same = affine_map<(i, j) -> (i, j)>
func.func @layer(%x: tensor<4x8xf32>, %w: tensor<8x8xf32>, %steps: index) -> tensor<4x8xf32> {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %empty = tensor.empty() : tensor<4x8xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<4x8xf32>) -> tensor<4x8xf32>
  %product = linalg.matmul ins(%x, %w : tensor<4x8xf32>, tensor<8x8xf32>) outs(%init : tensor<4x8xf32>) -> tensor<4x8xf32>
  %result = scf.for %i = %c0 to %steps step %c1 iter_args(%state = %product) -> tensor<4x8xf32> {
    %next = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]} ins(%x : tensor<4x8xf32>) outs(%state : tensor<4x8xf32>) {
    ^bb0(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      %positive = arith.cmpf ogt, %sum, %zero : f32
      %relu = arith.select %positive, %sum, %zero : f32
      linalg.yield %relu : f32
    } -> tensor<4x8xf32>
    scf.yield %next : tensor<4x8xf32>
  } loc("model.py":7:3)
  return %result : tensor<4x8xf32>
}
"""

# Pretty forms in which the last printed type is not simply the result's.
ODD_FORMS = """
func.func @forms(%m: memref<?x8xf32>, %t: tensor<?x8xf32>, %v: vector<4xf32>, %z: complex<f32>, %n: i32, %i: index) {
  %0 = memref.load %m[%i, %i] : memref<?x8xf32>
  %1 = tensor.extract %t[%i, %i] : tensor<?x8xf32>
  %2 = tensor.dim %t, %i : tensor<?x8xf32>
  %3 = math.fpowi %0, %n : f32, i32
  %4 = complex.abs %z : complex<f32>
  %5 = complex.eq %z, %z : complex<f32>
  %6 = vector.shuffle %v, %v [0, 5, 2] : vector<4xf32>, vector<4xf32>
  %7 = vector.extract %v[1] : f32 from vector<4xf32>
  %8 = vector.reduction <add>, %v : vector<4xf32> into f32
  %9 = vector.transfer_read %m[%i, %i], %0 : memref<?x8xf32>, vector<4xf32>
  %10 = vector.outerproduct %v, %6 : vector<4xf32>, vector<3xf32>
  %11:2 = arith.addui_extended %n, %n : i32, i1
  %12 = arith.cmpf olt, %v, %v : vector<4xf32>
  %13 = arith.select %12, %v, %9 : vector<4xi1>, vector<4xf32>
  %14 = affine.apply affine_map<(d) -> (d * 4)>(%i)
  %15:6 = memref.extract_strided_metadata %m : memref<?x8xf32> -> memref<f32>, index, index, index, index, index
  %16 = memref.generic_atomic_rmw %m[%i, %i] : memref<?x8xf32> {
  ^bb0(%old: f32):
    memref.atomic_yield %old : f32
  }
  %17 = tensor.pad %t low[0, 1] high[0, 1] {
  ^bb0(%row: index, %column: index):
    tensor.yield %1 : f32
  } : tensor<?x8xf32> to tensor<?x10xf32>
  %18:2 = scf.while (%k = %n) : (i32) -> (i32, f32) {
    scf.condition(%5) %k, %0 : i32, f32
  } do {
  ^bb0(%count: i32, %value: f32):
    scf.yield %count : i32
  }
  %19 = llvm.shufflevector %v, %v [0, 1] : vector<4xf32>
  %20 = index.cmp slt(%i, %2)
  %21 = gpu.thread_id x
  %22 = spirv.FOrdLessThan %0, %1 : f32
  %23:2 = gpu.shuffle xor %0, %n, %n : f32
  return
}
"""

LOWERING = [
    "one-shot-bufferize{bufferize-function-boundaries}",
    "convert-linalg-to-affine-loops",
    "lower-affine",
    "convert-scf-to-cf",
    "finalize-memref-to-llvm,convert-func-to-llvm,convert-arith-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts",
]


@pytest.fixture
def ir():
    bindings = need("mlir.ir")
    with bindings.Context():
        yield bindings


@pytest.mark.parametrize("generic", [False, True], ids=["pretty", "generic"])
def test_every_step_of_a_lowering_agrees(ir, generic):
    module = ir.Module.parse(MODEL)
    dialects = set()
    for passes in ["canonicalize", *LOWERING]:
        need("mlir.passmanager").PassManager.parse(f"builtin.module({passes})").run(module.operation)
        text = module.operation.get_asm(print_generic_op_form=generic)
        problems, agreed = disagreements(ir, module.context, text)
        assert problems == []
        assert agreed > 8
        dialects |= {name.partition(".")[0] for name in irparse.parse(text).op_counts()}
    assert dialects >= {"tensor", "linalg", "memref", "affine", "scf", "cf", "llvm"}


def test_result_types_of_odd_forms_agree(ir):
    module = ir.Module.parse(ODD_FORMS)
    problems, agreed = disagreements(ir, module.context, str(module))
    assert problems == []
    assert agreed >= 30


def test_live_objects_give_the_graph_of_their_text(ir):
    live = ir.Module.parse(MODEL)
    module = from_mlir(live)
    assert module.complete
    assert module.fingerprint == irparse.parse(str(live)).fingerprint
    (loop,) = module.find("scf.for")
    assert (loop.source.file, loop.source.line) == ("model.py", 7)

    function = live.body.operations[0]
    assert list(from_mlir(function).functions) == ["layer"]
    nested = from_mlir(function.regions[0].blocks[0].operations[6].operation)
    assert nested.complete
    assert [op.name for op in nested.walk()] == [op.name for op in loop.walk()]


def test_bytecode(ir):
    live = ir.Module.parse(MODEL)
    stream = io.BytesIO()
    live.operation.write_bytecode(stream)
    assert irparse.parse(BYTECODE.to_text(stream.getvalue())).op_counts() == from_mlir(live).op_counts()


def test_verify(ir):
    verify(from_mlir(ir.Module.parse(MODEL)))
    with pytest.raises(Rejected, match="expects different type"):
        verify(irparse.parse(MODEL.replace("%a, %b : f32", "%a, %b : f64")))
