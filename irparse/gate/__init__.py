"""The CI gate: rules, baselines, and explanations of what got worse."""
