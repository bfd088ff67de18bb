"""The HTML report, and exports for graph viewers."""
