"""NVIDIA's PTX."""
