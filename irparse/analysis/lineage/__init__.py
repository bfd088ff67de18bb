"""Which operation of one module each operation of the next came from."""
