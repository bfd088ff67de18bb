"""Text to graph: one reader per format, and the table that names them."""
