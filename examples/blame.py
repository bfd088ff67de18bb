"""Which pass put copies inside the loop, and where does one of them come from?"""

from pathlib import Path

import irparse

run = irparse.load(Path(__file__).parent.parent / "samples/xla_mlp")
print(run.blame("hlo.while hlo.copy")[["pass_name", "added", "removed", "total"]])

end = run.after("after_optimizations")
subtraction = end.module.find("hlo.subtract")[0]
print(end.history(subtraction)[["pass_name", "event", "source"]].to_string())
