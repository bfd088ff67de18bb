"""LLVM: its IR and its pass logs."""
