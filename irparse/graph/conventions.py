"""What holds in every dialect, known or not: the last words of names, and the attributes that readers derive.

Generic code goes by these and by the topics, and spells out no name of an operation or an attribute itself.
"""

ENDS_MODULE = ".module"
"""It holds functions and globals."""
ENDS_RETURN = ".return"
"""Its operands are its function's results."""
ENDS_YIELD = ".yield"
"""Its operands are the results of the operation around it."""
ENDS_TERMINATOR = ".terminator"
"""It ends a body that has no results."""
ENDS_PARAMETER = ".parameter"
"""It stands for an argument of its function."""
ENDS_ASSERTION = ".assert"
"""Its first string is a message for people."""

CALLEE = "callee"
"""What an operation calls, if it names that by a string and not by a symbol."""
INDEX = "index"
"""The element that an operation takes from a tuple."""
KIND = "kind"
"""Of a function: its dialect, in a format whose functions have several."""
LANES = "lanes"
"""Of an operation on several elements at once, whose type does not show that."""
TARGET, HOST_TARGET = "target", "host_target"
"""Of a function: the machine that it is compiled for, and the one that launches it."""
