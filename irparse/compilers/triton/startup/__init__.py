"""What `capture` runs inside the program. It is loaded by path, and needs nothing but the standard library."""
