"""What TIR means: its intrinsics, and what its loops and indices compute."""
