"""Metrics, costs and memory: sums, maxima and paths over the facts that dialects give."""
