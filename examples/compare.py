"""The same model was compiled twice, and one result has more kernels. Where did the two runs part?"""

from pathlib import Path

import irparse

samples = Path(__file__).parent.parent / "samples"
comparison = irparse.compare(irparse.load(samples / "xla_mlp"), irparse.load(samples / "xla_mlp_no_fusion"))
print("first divergence:", comparison.first_divergence.pass_name)
print(comparison.modules[0].final_diff())
