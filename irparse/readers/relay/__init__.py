"""TVM's Relay text."""

from irparse.readers.relay.reader import read

__all__ = ["read"]
