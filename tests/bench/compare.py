#!/usr/bin/env python3
"""Times the workloads of this folder on warpsan, PoCL and Oclgrind, and on racecheck where there is a GPU.

Prints a table in Markdown, and draws it as SVG.
"""

import argparse
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

FOLDER = Path(__file__).resolve().parent
WORKLOADS = ["saxpy", "matmul", "reduce", "histogram", "scan", "stencil", "transpose", "spmv"]
OCLGRIND_SCALE = 0.016  # Scale 1 would take it minutes, and its time grows in proportion.
# Shapes as well as colours, for readers without colour vision.
MARKS = [
    ("#0072b2", "M-5-5h10v10h-10z"),
    ("#56b4e9", "M0-6l6 6l-6 6l-6-6z"),
    ("#009e73", "M0-6l6 11h-12z"),
    ("#e69f00", "M0 6l6-11h-12z"),
    ("#d55e00", "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0"),
    ("#cc79a7", "M-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z"),
]

Times = dict[str, list[float]]  # For each tool, the seconds of each workload.


def seconds(*command: str, repeats: int = 3) -> float:
    """The best time of its kernels that a workload prints."""
    times = []
    for _ in range(repeats):
        environment = os.environ | {"POCL_MAX_PTHREAD_COUNT": "1"}
        done = subprocess.run(command, cwd=FOLDER, env=environment, capture_output=True, text=True, check=False)
        line = re.search(r"seconds=(\S+) ok$", done.stdout, re.MULTILINE)
        if done.returncode != 0 or line is None:
            sys.exit(f"{' '.join(command)} failed with status {done.returncode}:\n{done.stdout}{done.stderr}")
        times.append(float(line[1]))
    return min(times)


def measure(warpsan: str, scratch: Path) -> Times:
    host = str(scratch / "opencl_host")
    subprocess.run(["c++", "-std=c++17", "-O2", "opencl_host.cpp", "-o", host, "-lOpenCL"], cwd=FOLDER, check=True)

    def ours(*options: str) -> Callable[[str], float]:
        return lambda name: seconds(warpsan, "run", "-O2", *options, f"{name}.cu")

    def oclgrind(name: str) -> float:
        command = ["oclgrind", "--num-threads", "1", "--data-races", host, name, str(OCLGRIND_SCALE)]
        return seconds(*command, repeats=1) / OCLGRIND_SCALE

    def racecheck(name: str) -> float:
        program = str(scratch / name)
        subprocess.run(["nvcc", "-O2", "-arch=native", f"{name}.cu", "-o", program], cwd=FOLDER, check=True)
        return seconds("compute-sanitizer", "--tool", "racecheck", program)

    tools = {
        "warpsan": ours("--jobs", "1"),
        "2 jobs": ours("--jobs", "2"),
        "No checks": ours("--jobs", "1", "--checks", "none"),
        "PoCL": lambda name: seconds(host, name),
        "Oclgrind": oclgrind,
    }
    if shutil.which("nvidia-smi") and shutil.which("compute-sanitizer"):
        tools["racecheck"] = racecheck
    # Workload by workload, so that a machine whose speed drifts favours no tool.
    rows = [[tool(name) for tool in tools.values()] for name in WORKLOADS]
    return {tool: [row[column] for row in rows] for column, tool in enumerate(tools)}


def table(times: Times) -> str:
    def row(label: str, values: list[float]) -> str:
        return f"| {label} | " + " | ".join(f"{value:.{3 if value < 10 else 0}f}" for value in values) + " |"

    mean = {tool: geometric_mean(values) for tool, values in times.items()}
    return "\n".join(
        [
            "| Seconds | " + " | ".join(times) + " |",
            "|---" + "|--:" * len(times) + "|",
            *(row(name, [values[n] for values in times.values()]) for n, name in enumerate(WORKLOADS)),
            row("Geometric mean", list(mean.values())),
            "",
            f"With every check, warpsan is {mean['Oclgrind'] / mean['warpsan']:.0f} times as fast as Oclgrind, and "
            f"takes {mean['warpsan'] / mean['PoCL']:.1f} times as long as PoCL.",
            f"With none it takes {mean['No checks'] / mean['PoCL']:.2f} times as long. "
            f"A second job makes it {mean['warpsan'] / mean['2 jobs']:.2f} times as fast.",
        ]
    )


def plot(times: Times) -> str:
    left, right, top, row_height = 90, 690, 56, 28
    bottom = top + row_height * len(WORKLOADS)
    powers = [math.log10(value) for values in times.values() for value in values]
    least, most = math.floor(min(powers)), math.ceil(max(powers))

    def x_of(value: float) -> float:
        return left + (right - left) * (math.log10(value) - least) / (most - least)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {bottom + 30}" font-family="sans-serif" '
        'font-size="13"><rect width="100%" height="100%" fill="white"/>'
    ]
    for power in range(least, most + 1):
        x = x_of(10.0**power)
        parts.append(f'<path d="M{x:.0f} {top - 10}V{bottom}" stroke="#ddd"/>')
        parts.append(f'<text x="{x:.0f}" y="{bottom + 18}" text-anchor="middle">{10.0**power:g} s</text>')
    for n, name in enumerate(WORKLOADS):
        parts.append(f'<text x="{left - 12}" y="{top + n * row_height + 12}" text-anchor="end">{name}</text>')
    for column, (tool, values) in enumerate(times.items()):
        colour, shape = MARKS[column]
        legend = left + 100 * column
        places = [(x_of(value), top + n * row_height + 8) for n, value in enumerate(values)]
        for x, y in [(legend, 20), *places]:
            parts.append(f'<path transform="translate({x:.0f} {y})" d="{shape}" fill="{colour}"/>')
        parts.append(f'<text x="{legend + 12}" y="25">{tool}</text>')
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpsan", type=Path, help="the command to time")
    parser.add_argument("plot", type=Path, help="the SVG file to write")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        times = measure(str(arguments.warpsan.resolve()), Path(scratch))
    print(table(times))
    arguments.plot.write_text(plot(times))


if __name__ == "__main__":
    main()
