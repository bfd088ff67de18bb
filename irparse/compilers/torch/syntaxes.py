"""How TorchScript's text is edited."""

import re

from irparse.knowledge.syntaxes import EditSyntax

SYNTAXES = (EditSyntax("torchscript", left_empty=re.compile(r"\[\0\]")),)
