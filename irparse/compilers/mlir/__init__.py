"""MLIR: its text, its pass logs, and the dialects of upstream, IREE and onnx-mlir."""
