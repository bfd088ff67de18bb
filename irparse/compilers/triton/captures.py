"""What `capture` runs inside a program that uses Triton."""

from pathlib import Path

from irparse.knowledge.captures import Hooks

CAPTURES = (Hooks(Path(__file__).parent / "startup" / "kernels.py"),)
