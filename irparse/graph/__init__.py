"""The operation graph that every format is read into."""
