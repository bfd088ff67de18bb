"""A custom call names a kernel of a library."""

CALLEES = ("custom_call_target",)
