"""Statistics, diff and the like. All of it works on the graph, whatever format it was read from."""
