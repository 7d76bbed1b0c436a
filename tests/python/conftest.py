import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture
def warpsan(tmp_path):
    """Runs the command in an empty folder, and reads its JSON."""

    def run(command, *words, cwd=tmp_path, **environment):
        report = tmp_path / "found.json"
        report.unlink(missing_ok=True)
        done = subprocess.run([os.environ["WARPSAN"], command, "--json", report, *words], cwd=cwd, timeout=900,
                              env={**os.environ, **environment}, stdin=subprocess.DEVNULL, capture_output=True,
                              text=True, errors="replace")
        found = json.loads(report.read_text()) if report.exists() else {"findings": [], "notes": []}
        return SimpleNamespace(status=done.returncode, out=done.stdout, err=done.stderr, findings=found["findings"],
                               kinds={finding["kind"] for finding in found["findings"]}, notes=found.get("notes", []))

    return run


@pytest.fixture
def root():
    return Path(__file__).parents[2]
