#!/usr/bin/env python3
"""Deletes or weakens, one at a time, every barrier, fence, scope and wait in kernels/, and explores each mutant.

Fails if a mutant gets no finding and is not listed in still_correct.toml, or if a listed one gets a finding.
With --fix, counts instead how many of the faulty ones `warpsan fix` mends.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
ROOT = FOLDER.parent.parent
FINDINGS_STATUS = 66

MUTATIONS = [
    ("deleted", r"__syncthreads\(\)|__syncwarp\(\)|__threadfence\(\)", "(void)0"),
    ("deleted", r"cuda(Stream|Device|Event)(Synchronize|WaitEvent)\((?:[^()]|\(\))*\)", "cudaError_t{}"),
    ("deleted", r"MPI_Wait(all)?\([^()]*\)", "(void)0"),
    ("only for the warp", r"__syncthreads\(\)", "__syncwarp()"),
    ("only for the block", r"\b(__threadfence|atomic[A-Z]\w*)\(", r"\1_block("),
    ("not volatile", r"\bvolatile ", ""),
]


@dataclass(frozen=True)
class Mutant:
    file: Path  # From the project's root.
    line: int
    name: str  # It has no line number, so that it outlasts edits.
    text: str


def runs_of(file: Path) -> list[list[str]]:
    """The arguments of `explore` that run the code in this file."""
    if file.parent.name == "library":
        return [[f"-D{file.stem.upper()}", "tests/mutation/exercise.cu"]]
    if file.parent.name == "mpi":
        return [["--ranks", ranks, "kernels/mpi/check.cu"] for ranks in ("3", "1")]
    return [[str(file)]]


def mutants_of(file: Path) -> Iterator[Mutant]:
    lines = (ROOT / file).read_text().splitlines(keepends=True)
    seen: Counter[str] = Counter()
    for number, line in enumerate(lines):
        for how, pattern, replacement in MUTATIONS:
            for found in re.finditer(pattern, line.partition("//")[0]):
                what = f"{file.relative_to('kernels')}: {re.split('[( ]', found[0])[0]}"
                seen[what + how] += 1
                changed = line[: found.start()] + found.expand(replacement) + line[found.end():]
                text = "".join([*lines[:number], changed, *lines[number + 1:]])
                yield Mutant(file, number + 1, f"{what} {seen[what + how]} {how}", text)


def is_found(warpsan: Path, mutant: Mutant, action: Sequence[str] = ("explore",)) -> bool:
    """Whether findings remain after this command."""
    with tempfile.TemporaryDirectory() as copy:
        for folder in ("kernels", "tests/mutation"):
            shutil.copytree(ROOT / folder, Path(copy, folder))
        Path(copy, mutant.file).write_text(mutant.text)
        for arguments in runs_of(mutant.file):
            command = [str(warpsan), *action, "--strict", "--jobs", "1", *arguments]
            done = subprocess.run(command, cwd=copy, capture_output=True, text=True, check=False)
            if done.returncode == FINDINGS_STATUS:
                return True
            if done.returncode != 0:
                sys.exit(f"{mutant.name}: status {done.returncode}\n{done.stderr}")
    return False


def count_mended(warpsan: Path, mutants: list[Mutant]) -> int:
    mended = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for each, remains in zip(mutants, pool.map(lambda each: is_found(warpsan, each, ("fix",)), mutants)):
            print(f"line {each.line}, {each.name}: {'not mended' if remains else 'mended'}", flush=True)
            mended += not remains
    print(f"fix mends {mended} of {len(mutants)} mutants")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpsan", type=Path)
    parser.add_argument("--only", default="", help="a part of the names of the mutants to try")
    parser.add_argument("--fix", action="store_true", help="try `warpsan fix` on the faulty mutants")
    options = parser.parse_args()
    still_correct = tomllib.loads((FOLDER / "still_correct.toml").read_text())
    patterns = ["histogram.cu", "library/*.cuh", "mpi/*.cuh"]
    files = sorted(file.relative_to(ROOT) for pattern in patterns for file in (ROOT / "kernels").glob(pattern))
    mutants = [each for file in files for each in mutants_of(file) if options.only in each.name]
    if options.fix:
        return count_mended(options.warpsan.resolve(), [each for each in mutants if each.name not in still_correct])
    originals = {each.file: Mutant(each.file, 0, str(each.file), (ROOT / each.file).read_text()) for each in mutants}

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        if any(pool.map(lambda each: is_found(options.warpsan.resolve(), each), originals.values())):
            sys.exit("the unchanged code gets a finding")
        verdicts = list(pool.map(lambda each: is_found(options.warpsan.resolve(), each), mutants))
    wrong = [each for each, found in zip(mutants, verdicts) if found == (each.name in still_correct)]
    for each in wrong:
        print(f"line {each.line}, {each.name}: {'a' if each.name in still_correct else 'no'} finding")
    print(f"{sum(verdicts)} of {len(mutants)} mutants get a finding; {len(wrong)} are unexplained")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
