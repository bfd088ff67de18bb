"""How TorchScript's text is edited."""

import re

from irparse.knowledge.syntaxes import Syntax

SYNTAXES = (Syntax("torchscript", left_empty=re.compile(r"\[\0\]")),)
