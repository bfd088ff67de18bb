"""A node of the graph executor names a compiled function."""

CALLEES = ("func_name",)
