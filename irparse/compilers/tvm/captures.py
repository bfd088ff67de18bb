"""What `capture` runs inside a program that uses TVM."""

from pathlib import Path

from irparse.knowledge.captures import Hooks

CAPTURES = (Hooks(Path(__file__).parent / "startup" / "passes.py", empty_format="relay"),)
