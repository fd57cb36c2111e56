"""What the compiler makes of the step kernel, on every path and not only those that run."""

import json
import re
import shlex
import subprocess
from pathlib import Path

from findings import Finding

# An instruction on doubles that does more than move them.
DOUBLE_ARITHMETIC = re.compile(r"^\s*(?:@\S+\s+)?(?!(?:ld|st|mov)\.)[a-z][\w.]*\.f64\b", re.MULTILINE)


def compile_to_ptx(build: Path, ptx: Path) -> None:
    """Uses the build's own command, but for its architectures."""
    commands = json.loads((build / "compile_commands.json").read_text())
    (entry,) = (entry for entry in commands if entry["file"].endswith("/step_kernel.cu"))
    words = shlex.split(entry["command"])
    words[words.index("-o") + 1] = str(ptx)
    words[words.index("-c")] = "-ptx"
    words = [word for word in words if not word.startswith(("--generate-code", "-arch", "-lineinfo"))]
    subprocess.run([*words, "-arch=compute_80"], cwd=entry["directory"], check=True)


def inspect_step_kernel(build: Path, folder: Path) -> list[Finding]:
    ptx = folder / "step_kernel.ptx"
    compile_to_ptx(build, ptx)
    doubles = len(DOUBLE_ARITHMETIC.findall(ptx.read_text()))
    return [Finding("double-precision instructions in the step kernel's PTX", doubles, most=0)]
