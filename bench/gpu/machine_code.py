"""What the compiler and the assembler make of the step kernel, on every path and not only those that run."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from findings import Finding

ARCHITECTURES = ("sm_80", "sm_90")

# An instruction on doubles that does more than move them.
DOUBLE_ARITHMETIC = re.compile(r"^\s*(?:@\S+\s+)?(?!(?:ld|st|mov)\.)[a-z][\w.]*\.f64\b", re.MULTILINE)


def compile_to_ptx(build: Path, ptx: Path) -> Path:
    """Uses the build's own command, but for its architectures. Returns the ptxas of its toolkit."""
    commands = json.loads((build / "compile_commands.json").read_text())
    (entry,) = (entry for entry in commands if entry["file"].endswith("/step_kernel.cu"))
    words = shlex.split(entry["command"])
    words[words.index("-o") + 1] = str(ptx)
    words[words.index("-c")] = "-ptx"
    words = [word for word in words if not word.startswith(("--generate-code", "-arch", "-lineinfo"))]
    subprocess.run([*words, "-arch=compute_80"], cwd=entry["directory"], check=True)
    beside = Path(words[0]).resolve().with_name("ptxas")
    return Path(shutil.which(beside) or "ptxas")


def assemble(ptxas: Path, ptx: Path, architecture: str) -> list[Finding]:
    command = [str(ptxas), "-v", "--fmad=false", f"-arch={architecture}", str(ptx), "-o", f"{ptx}.cubin"]
    report = subprocess.run(command, check=True, stderr=subprocess.PIPE, text=True).stderr

    def figures(pattern: str) -> list[int]:
        found = [int(figure) for figure in re.findall(pattern, report)]
        if not found:
            raise RuntimeError(f"ptxas printed nothing like '{pattern}':\n{report}")
        return found

    return [
        Finding(
            f"{architecture}: bytes of spill stores and loads", sum(figures(r"(\d+) bytes spill")), most=0
        ),
        Finding(f"{architecture}: registers", max(figures(r"Used (\d+) registers"))),
        Finding(f"{architecture}: bytes of stack", max(figures(r"(\d+) bytes stack frame"))),
    ]


def inspect_step_kernel(build: Path, folder: Path) -> list[Finding]:
    ptx = folder / "step_kernel.ptx"
    ptxas = compile_to_ptx(build, ptx)
    doubles = len(DOUBLE_ARITHMETIC.findall(ptx.read_text()))
    findings = [Finding("double-precision instructions in the step kernel's PTX", doubles, most=0)]
    for architecture in ARCHITECTURES:
        findings += assemble(ptxas, ptx, architecture)
    return findings
