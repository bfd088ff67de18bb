"""PyTorch: TorchScript, FX graphs, the lazy IR and torch-mlir."""
