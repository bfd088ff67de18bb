"""FX graphs, as Python code and as `str(graph)`."""
