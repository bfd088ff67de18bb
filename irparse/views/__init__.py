"""`Module`, `Op` and `Value`, which users hold, and the selectors and frames over them."""
