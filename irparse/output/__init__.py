"""Writing results out, such that text from a dump stays text."""
