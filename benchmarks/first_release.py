"""The first release's source, to run beside today's."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path

from benchmarks.bench import Bench

ROOT = Path(__file__).parent.parent
FIRST_RELEASE = "9f69d22"


def sources(bench: Bench) -> tuple[Path, Path]:
    """Its folder for PYTHONPATH, and today's."""
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE, "src"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(bench.work / "first", filter="data")
    both = bench.work / "first" / "src", ROOT / "src"
    subprocess.run([sys.executable, "-m", "compileall", "-q", *both], check=True)
    return both
