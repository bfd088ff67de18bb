"""Dumps every pass of an unmodified TVM, JAX or TensorFlow program."""
