"""Directory layouts, log markers and archives: which text belongs to which pass."""
