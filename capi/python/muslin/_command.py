"""The `muslin` that pip puts on the PATH. It hands the process over to the program inside the package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    program = Path(__file__).resolve().parent / "bin" / "muslin"
    if not os.environ.get("MUSLIN_USD_PYTHON"):
        os.environ["MUSLIN_USD_PYTHON"] = sys.executable
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execv(program, ["muslin", *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"muslin: error: cannot start {program}: {error.strerror}")
