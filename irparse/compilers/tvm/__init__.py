"""TVM and TileLang: Relax, Relay and TIR."""
