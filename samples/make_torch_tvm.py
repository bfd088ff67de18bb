"""Makes samples/torch_tvm, the capture of torch_to_tvm.py.

python samples/make_torch_tvm.py
"""

import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def shrink(capture):
    """Make its paths neutral, and keep one file of each text: most passes change nothing."""
    manifest = capture / "tvm/irparse-capture.jsonl"
    listing, first = manifest.read_text(), {}
    for file in sorted(set(manifest.parent.iterdir()) - {manifest}):
        text = file.read_text().replace(f"{HERE.parent}/", "")
        if first.setdefault(text, file.name) == file.name:
            file.write_text(text)
        else:
            listing = listing.replace(f'"{file.name}"', f'"{first[text]}"')
            file.unlink()
    manifest.write_text(listing)


if __name__ == "__main__":
    output = HERE / "torch_tvm"
    shutil.rmtree(output, ignore_errors=True)
    capture = [sys.executable, "-m", "irparse", "capture", "-o", output, "--"]
    subprocess.run([*capture, sys.executable, HERE / "torch_to_tvm.py"], check=True)
    shrink(output)
