"""Calls into the compilers' official bindings. Each is optional, and imported on use."""
