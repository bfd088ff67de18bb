"""What the operations of each family of MLIR dialects mean."""
