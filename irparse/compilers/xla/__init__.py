"""XLA and JAX: HLO, StableHLO and their relatives."""
