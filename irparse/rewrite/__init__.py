"""Edits that change a module's text at the spans of operations, and leave the other lines alone."""
