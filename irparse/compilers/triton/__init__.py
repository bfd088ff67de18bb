"""Triton: its MLIR dialects and its cache directory."""
