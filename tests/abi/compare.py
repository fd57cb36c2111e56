"""Compares the ABI with that of each release stored beside this file. See tools/scripts/check-abi.

The types come from a stub compiled from the header. The library's own functions are compiled against the
same declarations, and have C linkage, so they cannot differ from it.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ET
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "include"
# The file with each library's symbol versions, in cmake/ and in a release's folder.
EXPORTS = {"libmuslin": "exports.map", "libmuslin_io": "io_exports.map"}

# Its size is passed as an argument instead.
GROWS_WITHOUT_STRUCT_SIZE = {"muslin_contact"}

# Edits to a release's header, as (old, new), and a word that the complaint must have, or None for none.
TRIALS = [
    ("} muslin_fabric;", "double more; } muslin_fabric;", None),
    ("} muslin_contact;", "double more; } muslin_contact;", None),
    (
        "typedef struct muslin_gauge ",
        "MUSLIN_API void muslin_more(void);\ntypedef struct muslin_gauge ",
        None,
    ),
    ("MUSLIN_SOLVER_PD = 2", "MUSLIN_SOLVER_PD = 2, MUSLIN_SOLVER_MORE = 30", None),
    ("double thickness;", "double more; double thickness;", "thickness"),
    ("double tear_strain;", "double more; double tear_strain;", "tear_strain"),
    ("double tear_strain;", "int64_t tear_strain; double more;", "tear_strain"),
    ("double tear_strain;", "double tear_strain[2];", "tear_strain"),
    ("double tear_strain;", "double strain;", "tear_strain"),
    ("double tear_strain;", "", "tear_strain"),
    ("} muslin_pose;", "double more; } muslin_pose;", "muslin_pose"),
    ("world, double seconds);", "world, float seconds);", "muslin_world_step"),
    ("world, double seconds);", "world, double seconds, int more);", "muslin_world_step"),
    ("muslin_gripper_open(", "muslin_gripper_let_go(", "muslin_gripper_open"),
    ("typedef int32_t muslin_status;", "typedef int64_t muslin_status;", "muslin_status"),
    ("MUSLIN_SHAPE_BOX = 2", "MUSLIN_SHAPE_BOX = 6", "MUSLIN_SHAPE_BOX"),
    ("(-1e300)", "(-1.0)", "MUSLIN_DERIVED"),
]


def run(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.run(command, cwd=cwd, check=True, text=True, stdout=subprocess.PIPE).stdout


def headers_in(folder: Path) -> str:
    """The public headers as one text."""
    paths = [folder / "muslin" / name for name in ("muslin.h", "io.h")]
    text = "".join(path.read_text() for path in paths if path.exists())
    return text.replace("#include <muslin/muslin.h>", "")


def describe(header: str, work: Path) -> str:
    """abidw's description of the functions that a header declares."""
    (work / "muslin.h").write_text(header)
    bodies = "".join(f"{function} {{}}\n" for function in re.findall(r"^MUSLIN_API [^;]*", header, re.M))
    (work / "stub.c").write_text(f'#include "muslin.h"\n{bodies}')
    run("cc", "-g", "-w", "-shared", "-fPIC", "stub.c", "-o", "stub.so", cwd=work)
    left_out = ["corpus-path", "comp-dir-path", "show-locs", "architecture", "elf-needed", "parameter-names"]
    return run("abidw", *(f"--no-{part}" for part in left_out), work / "stub.so")


def drop_appended_fields(new: ET.Element, old: ET.Element) -> None:
    """abidiff's own suppression for appended fields would also hide other changes to the same struct."""
    old_sizes = {struct.get("name"): int(struct.get("size-in-bits", 0)) for struct in old.iter("class-decl")}
    for struct in new.iter("class-decl"):
        name, members = struct.get("name"), struct.findall("data-member")
        if not members or name not in old_sizes:
            continue
        if members[0][0].get("name") == "struct_size" or name in GROWS_WITHOUT_STRUCT_SIZE:
            for member in members:
                if int(member.attrib["layout-offset-in-bits"]) >= old_sizes[name]:
                    struct.remove(member)
                    struct.set("size-in-bits", str(old_sizes[name]))


def changed_types(header: str, release: Path, work: Path) -> list[str]:
    new = ET.fromstring(describe(header, work))
    drop_appended_fields(new, ET.parse(release / "muslin.abi").getroot())
    # abidiff recognises its format by the first line, and reads only single quotes in some places.
    (work / "new.abi").write_text(ET.tostring(new, encoding="unicode").replace('"', "'"))
    options = ["--no-added-syms", "--harmless", "--no-default-suppression"]
    command = ["abidiff", *options, release / "muslin.abi", work / "new.abi"]
    result = subprocess.run(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return [result.stdout or f"abidiff ended with status {result.returncode}"] if result.returncode else []


def constants(header: str, work: Path) -> dict[str, str]:
    """Enumerators and macros, which no function's type mentions and abidiff therefore does not see."""
    names = re.findall(r"\b(MUSLIN_\w+) = ", header) + re.findall(r"#define (MUSLIN_\w+) [-(\d]", header)
    prints = "".join(f'printf("{name} %.17g\\n", (double){name});' for name in names if "VERSION" not in name)
    (work / "constants.c").write_text(f"{header}\n#include <stdio.h>\nint main(void) {{ {prints} }}\n")
    run("cc", work / "constants.c", "-o", work / "constants")
    return dict(line.split() for line in run(work / "constants").splitlines())


def breaks(header: str, release: Path, work: Path) -> list[str]:
    old, new = constants(headers_in(release), work), constants(header, work)
    changed = [
        f"{name} was {old[name]}, and is {new.get(name, 'gone')}"
        for name in old
        if new.get(name) != old[name]
    ]
    return changed + changed_types(header, release, work)


def wrong_symbols(library: Path, releases: list[Path]) -> list[str]:
    """Each function must have the version that it was released with, and others a later one."""
    exported = dict(re.findall(r"^(\w+)@@(\S+)", run("nm", "-DP", "--defined-only", library), re.M))
    expected = {}
    for stored in filter(Path.exists, (release / EXPORTS[library.stem] for release in releases)):
        for version, names in re.findall(r"^(\S+) {([^}]*)}", stored.read_text(), re.M):
            expected |= dict.fromkeys(re.findall(r"(\w+);", names), version)
    problems = [
        f"{name} must be exported as version {version}, not {exported.get(name)}"
        for name, version in expected.items()
        if exported.get(name) != version
    ]
    problems += [
        f"{name} is new, but has the released version {version}"
        for name, version in exported.items()
        if name not in expected and version in expected.values()
    ]
    if not re.search(rf"SONAME +{library.stem}\.so\.0$", run("objdump", "-p", library), re.M):
        problems.append(f"the SONAME is not {library.stem}.so.0")
    return problems


def failed_trials(release: Path, work: Path) -> list[str]:
    """Tests the comparison itself."""
    header, problems = headers_in(release), []
    for old, new, word in TRIALS:
        assert header.count(old) == 1, old
        report = "\n".join(breaks(header.replace(old, new), release, work))
        if (word not in report) if word else report:
            problems.append(f"the comparison misjudges '{old}' becoming '{new}':\n{report}")
    return problems


def store(work: Path) -> None:
    header = headers_in(INCLUDE)
    release = HERE / ".".join(re.findall(r"#define MUSLIN_VERSION_\w+ (\d+)", header))
    if release.exists():
        sys.exit(f"{release} exists, and a release never changes")
    description = describe(header, work)
    shutil.copytree(INCLUDE, release)
    for name in EXPORTS.values():
        shutil.copy(HERE.parents[1] / "cmake" / name, release)
    (release / "muslin.abi").write_text(description)
    print(f"Stored {release}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--library", type=Path, nargs="+", help="compare these libraries and the headers")
    task.add_argument("--store", action="store_true", help="store the header as a release")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        if arguments.store:
            store(work)
            return
        releases = sorted(HERE.glob("*.*.*/"), key=lambda path: [int(part) for part in path.name.split(".")])
        problems = failed_trials(releases[0], work)
        for library in arguments.library:
            problems += wrong_symbols(library, releases)
        for release in releases:
            problems += [
                f"since {release.name}: {text}" for text in breaks(headers_in(INCLUDE), release, work)
            ]
    if problems:
        sys.exit("\n".join(problems))
    print("The ABI keeps that of", ", ".join(release.name for release in releases))


if __name__ == "__main__":
    main()
