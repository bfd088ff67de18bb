"""What the operations of upstream MLIR, IREE and onnx-mlir mean."""

from irparse.compilers.mlir.tables import arrays, control, scalars

DIALECTS = (*control.DIALECTS, *scalars.DIALECTS, *arrays.DIALECTS)
