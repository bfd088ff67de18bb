"""The rules that the tables in `dialects` refer to. Each serves HLO and its MLIR dialects alike."""
