"""The raw layer against the header as the C compiler reads it, and against the library's symbols."""

import ctypes
import os
import re
import subprocess
import sys
from pathlib import Path

import generate
import pytest

import muslin
from muslin import _abi, errors

PACKAGE = Path(muslin.__file__).parent
HEADER = generate.HEADER
STRUCTS = [kind for kind in vars(_abi).values() if hasattr(kind, "c_name")]


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def evaluate(expressions, folder):
    lines = "".join(f'printf("%.17g\\n", (double)({each}));\n' for each in expressions)
    (folder / "probe.c").write_text(
        f'#include <stdio.h>\n#include "{HEADER}"\nint main(void) {{\n{lines}}}\n'
    )
    output("cc", "-o", folder / "probe", folder / "probe.c")
    return dict(zip(expressions, map(float, output(folder / "probe").split()), strict=True))


@pytest.fixture(scope="module")
def code():
    return output("cc", "-E", "-P", HEADER)


def test_the_generated_files_are_those_of_the_header():
    for path, contents in generate.generate().items():
        assert path.read_text() == contents, "run: python3 capi/python/generate.py"


def test_every_function_is_declared_exported_and_used(code):
    declared = set(re.findall(r"\b(muslin_\w+)\(", code))
    assert set(_abi.FUNCTIONS) == declared
    symbols = output("nm", "-D", "--defined-only", os.environ["MUSLIN_LIBRARY"])
    assert set(re.findall(r" T (muslin_\w+)", symbols)) == declared

    source = "".join(path.read_text() for path in PACKAGE.glob("*.py") if path.name != "_abi.py")
    used = set(re.findall(r'"(muslin_\w+)"', source))
    # The package puts these names together.
    used |= {f"{kind.c_name}_init" for kind in STRUCTS if f"_abi.{kind.__name__}" in source}
    used |= {f"muslin_{kind}_destroy" for kind in re.findall(r'Owner\(\s*"(\w+)"', source)}
    used |= {f"muslin_{k}_{verb}" for k in ("world", "batch") for verb in ("step", "enqueue_step", "wait")}
    assert declared - used == set()


def test_structs_have_the_layout_that_the_compiler_gives_them(code, tmp_path):
    bodies = dict(re.findall(r"struct (muslin_\w+) {(.*?)}", code, re.S))
    assert {kind.c_name: len(kind._fields_) for kind in STRUCTS} == {
        k: v.count(";") for k, v in bodies.items()
    }
    expected = {}
    for kind in STRUCTS:
        expected[f"sizeof({kind.c_name})"] = ctypes.sizeof(kind)
        for name, _ in kind._fields_:
            expected[f"offsetof({kind.c_name}, {name})"] = getattr(kind, name).offset
            expected[f"sizeof((({kind.c_name}*)0)->{name})"] = getattr(kind, name).size
    assert evaluate(expected, tmp_path) == expected


def test_every_enumerator_and_constant_has_its_value(code, tmp_path):
    enumerators = [re.findall(r"MUSLIN_\w+", body) for body in re.findall(r"enum {(.*?)}", code, re.S)]
    expected = {"MUSLIN_DERIVED": _abi.DERIVED, "MUSLIN_VERSION_MINOR": _abi.VERSION_MINOR}
    for names, values in zip(enumerators, _abi.ENUMS.values(), strict=True):
        for name, (key, value) in zip(names, values.items(), strict=True):
            assert name.endswith(f"_{key.upper()}")
            expected[name] = value
    assert evaluate(expected, tmp_path) == expected


def test_every_status_has_an_exception_of_its_own():
    assert {"ok", *errors.BY_STATUS} == set(_abi.ENUMS["muslin_status"])
    assert len(set(errors.BY_STATUS.values())) == len(errors.BY_STATUS)


def test_package_and_library_have_one_version():
    assert muslin.library_version() == muslin.__version__


def test_a_missing_library_is_an_exception_that_says_what_to_do(tmp_path):
    command = [sys.executable, "-c", "import muslin; print('imported'); muslin.World()"]
    environment = os.environ | {"MUSLIN_LIBRARY": str(tmp_path / "none.so")}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert result.stdout == "imported\n"
    assert re.search(r"LibraryError: .*none\.so.*Set MUSLIN_LIBRARY", result.stderr)
