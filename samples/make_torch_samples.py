"""Makes the samples of PyTorch's formats, from the models in this file.

python samples/make_torch_samples.py
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
from torch import nn

HERE = Path(__file__).resolve().parent


class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(3, 4, 3)
        self.head = nn.Sequential(nn.Linear(144, 16), nn.ReLU(), nn.Linear(16, 10))

    def forward(self, image):
        features = torch.relu(self.conv(image))
        scores = self.head(features.flatten(1))
        return torch.softmax(scores, -1)


class Branches(nn.Module):
    def forward(self, x, w):
        y = torch.cond(x.sum() > 0, lambda x, w: x @ w, lambda x, w: x.cos(), (x, w))
        start = torch.zeros((), dtype=torch.int64)
        _, y = torch.while_loop(lambda i, y: i < 3, lambda i, y: (i + 1, torch.tanh(y @ w)), (start, y))
        return (y - x).reshape(x.shape[0] * 2, -1)


class TwoGraphs(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = nn.Linear(8, 16), nn.Linear(16, 4)

    def forward(self, x):
        x = self.first(x).relu()
        torch._dynamo.graph_break()
        return self.second(x)


def write(name, text):
    """Dumps record the paths of the model and of PyTorch, which differ on each machine."""
    text = text.replace(f"{HERE.parent}/", "").replace(str(Path(torch.__file__).parents[2]) + "/", "")
    (HERE / name).parent.mkdir(parents=True, exist_ok=True)
    (HERE / name).write_text(text.strip("\n") + "\n")


def fx_samples():
    program = torch.export.export(Classifier(), (torch.ones(2, 3, 8, 8),))
    write("fx/exported.txt", str(program))
    write("fx/readable.txt", program.graph_module.print_readable(print_output=False))
    write("fx/graph.txt", str(program.graph))
    write("fx/code.txt", program.graph_module.code.rstrip())
    shapes = ({0: torch.export.Dim("batch")}, None)
    program = torch.export.export(Branches(), (torch.ones(4, 8), torch.ones(8, 8)), dynamic_shapes=shapes)
    write("fx/control_flow.txt", program.graph_module.print_readable(print_output=False))


def lazy_sample():
    import torch._lazy.ts_backend

    torch._lazy.ts_backend.init()
    with torch.no_grad():
        scores = Classifier().to("lazy")(torch.ones(2, 3, 8, 8).to("lazy"))
    write("lazy/classifier.txt", torch._C._lazy._get_tensors_text([scores - torch.ones(10).to("lazy")]))


def compile_samples():
    with tempfile.TemporaryDirectory() as scratch:
        settings = {
            "TORCH_LOGS": "graph_code,aot_graphs,post_grad_graphs",
            "TORCH_COMPILE_DEBUG": "1",
            "TORCHINDUCTOR_CACHE_DIR": f"{scratch}/cache",
        }
        command = [sys.executable, Path(__file__).resolve(), "train"]
        done = subprocess.run(
            command, env=os.environ | settings, cwd=scratch, capture_output=True, text=True, check=True
        )
        write("logs/torch_compile.log", re.sub(rf"{re.escape(scratch)}/", "", done.stderr))
        shutil.rmtree(HERE / "torch_compile_debug", ignore_errors=True)
        for file in Path(scratch).glob("torch_compile_debug/*/torchinductor/*/*"):
            if file.name in ("fx_graph_readable.py", "fx_graph_transformed.py", "ir_pre_fusion.txt"):
                write(f"torch_compile_debug/{file.parent.name}/{file.name}", file.read_text())


if __name__ == "__main__":
    if sys.argv[1:] == ["train"]:
        torch.compile(TwoGraphs())(torch.ones(4, 8)).sum().backward()
    else:
        fx_samples()
        lazy_sample()
        compile_samples()
