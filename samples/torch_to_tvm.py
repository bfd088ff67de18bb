"""A PyTorch model that TVM compiles. make_torch_tvm.py captures it as samples/torch_tvm."""

import torch
import tvm
from torch import nn
from tvm import relax
from tvm.relax.frontend.torch import from_exported_program


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.Linear(8, 8)
        self.second = nn.Linear(8, 8)

    def forward(self, x):
        x = self.first(x)
        x = torch.relu(x)
        x = self.second(x)
        return torch.relu(x)


program = torch.export.export(Net(), (torch.zeros(4, 8),))
module = from_exported_program(program, keep_params_as_input=True)
tvm.compile(relax.get_pipeline("zero")(module), target="llvm")
