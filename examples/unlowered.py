"""A Relax build failed with "CodeGenVM cannot emit this Relax operator". Which operators, and what lowers them?"""

from pathlib import Path

import irparse

run = irparse.load(Path(__file__).parent.parent / "samples/logs/tvm_failure.log")
for op, lowered_by in irparse.unlowered(run.snapshots[-1]):
    print(f"line {op.location.line}: {op.name} needs {lowered_by}")
