"""Checks the Python package on a GPU, in one process with PyTorch, CuPy or JAX. The GPU pack runs this.

Each check prints three fields with tabs between them: "check", its name and its result. Without the framework
or a GPU, the result is "not run". The status is 1 if a check failed.
"""

import argparse
import importlib
import importlib.util
import os
import sys
import traceback
from collections.abc import Callable
from functools import partial
from types import ModuleType

#: The module that each group needs. It is loaded before Muslin, except in the group that says otherwise.
GROUPS = {"numpy": "numpy", "torch": "torch", "torch-after-muslin": "torch", "cupy": "cupy", "jax": "jax"}


def muslin_has_gpu() -> bool:
    """Loads Muslin's library, and starts its CUDA runtime."""
    import muslin

    try:
        muslin.World(backend="cuda").close()
    except muslin.BackendUnavailableError as error:
        print(error)
        return False
    return True


HAS_GPU: dict[str, Callable[[ModuleType], object]] = {
    "numpy": lambda numpy: muslin_has_gpu(),
    "torch": lambda torch: torch.cuda.is_available(),
    "cupy": lambda cupy: cupy.cuda.is_available(),
    "jax": lambda jax: jax.default_backend() == "gpu",
}


def report(name: str, result: str) -> None:
    print("check", f"Python, {name}", result, sep="\t", flush=True)


def passes(name: str, check: Callable[[], None]) -> bool:
    try:
        check()
    except Exception:
        traceback.print_exc()
        report(name, "**failed**")
        return False
    report(name, "passed")
    return True


def run(group: str) -> bool:
    name = GROUPS[group]
    for module in ("numpy", name):
        if importlib.util.find_spec(module) is None:
            report(group, f"not run: {module} is not installed")
            return True
    if group == "torch-after-muslin":
        muslin_has_gpu()
    framework = importlib.import_module(name)
    print(name, framework.__version__)
    # Where the framework finds a GPU, Muslin must find it too, so the checks then run and can fail.
    if not HAS_GPU[name](framework):
        report(group, "not run: no GPU was found")
        return True

    from framework_checks import CHECKS

    results = [
        passes(f"{group}: {check.__name__.replace('_', ' ')}", partial(check, framework))
        for check in CHECKS[group]
    ]
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", choices=GROUPS)
    # JAX would otherwise take three quarters of the GPU's memory.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    return 0 if run(parser.parse_args().group) else 1


if __name__ == "__main__":
    sys.exit(main())
