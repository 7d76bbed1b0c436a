#!/usr/bin/env python3
"""Times the workloads of irregular/ and the Hopper GEMM beside the plain host loop in each.

Prints a table in Markdown.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

FOLDER = Path(__file__).resolve().parent
RUNS = {
    "warpsan": ["--jobs", "1"],
    "2 jobs": ["--jobs", "2"],
    "2 jobs, `--loose-order`": ["--jobs", "2", "--loose-order"],
}


def best_of_three(command: list[str]) -> tuple[float, float]:
    """The seconds of the host's loop and of the kernels."""
    times = []
    for _ in range(3):
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        line = re.search(r"baseline=(\S+) seconds=(\S+) ok$", done.stdout, re.MULTILINE)
        if done.returncode != 0 or line is None:
            sys.exit(f"{' '.join(command)} failed with status {done.returncode}:\n{done.stdout}{done.stderr}")
        times.append((float(line[1]), float(line[2])))
    return min(loop for loop, _ in times), min(kernels for _, kernels in times)


def measure(warpsan: Path, source: Path, architecture: str) -> list[float]:
    run = [str(warpsan), "run", "--strict", "-O3", "-std=c++17", f"-arch={architecture}", str(source)]
    # Checks would slow the host's loop down too.
    loop, _ = best_of_three([*run, "--checks", "none", "-DHOST_LOOP_ONLY=1"])
    return [loop, *(best_of_three([*run, *options])[1] for options in RUNS.values())]


def print_row(label: str, seconds: list[float]) -> None:
    cells = " | ".join(f"{value:.3f}" for value in seconds)
    print(f"| {label} | {cells} | {seconds[1] / seconds[0]:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpsan", type=Path, help="the command to time")
    warpsan = parser.parse_args().warpsan.resolve()
    print("| Seconds | Host loop | " + " | ".join(RUNS) + " | warpsan over the loop |")
    print("|---" + "|--:" * (len(RUNS) + 2) + "|")
    rows = []
    for source in sorted(FOLDER.glob("irregular/*.cu")):
        rows.append(measure(warpsan, source, "sm_80"))
        print_row(source.stem, rows[-1])
    print_row("Geometric mean", [geometric_mean(column) for column in zip(*rows)])
    print_row("hopper_gemm", measure(warpsan, FOLDER / "hopper_gemm.cu", "sm_90a"))


if __name__ == "__main__":
    main()
