"""TVM's Relay text."""

from irparse.compilers.tvm.relay.reader import read

__all__ = ["read"]
