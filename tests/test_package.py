import ast
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = """
    core models read ledger store sources search program books extracts language resolve plan quote verify answer
    reports export evaluate library web mcp cli
""".split()


def test_a_package_imports_only_from_those_above_it():
    source = ROOT / "src" / "tieout"
    for file in set(source.rglob("*.py")) - {source / "__init__.py"}:
        own = LAYERS.index(file.relative_to(source).parts[0].removesuffix(".py"))
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("tieout."):
                assert LAYERS.index(node.module.split(".")[1]) <= own, f"{file} imports {node.module}"


def test_asking_imports_no_reader_and_no_training_library(demo_10k, library):
    library.add(demo_10k)
    script = "import sys, tieout; print(tieout.Library().ask('Net sales in 2024?').value); print(*sys.modules)"
    value, modules = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert float(value) == 1_284_600_000
    assert not {"torch", "lightgbm", "sklearn", "alembic", "pypdfium2", "lxml"} & set(modules.split())


def test_the_wheel_runs_the_demo_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "--target", tmp_path / "site"]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True)
    script = "import tieout.cli as cli; print(cli.__file__); cli.main()"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    shown = subprocess.check_output([sys.executable, "-c", script, "demo"], cwd=tmp_path, env=environment, text=True)
    assert shown.startswith(str(tmp_path / "site"))
    assert all(figure in shown for figure in ("38.0%", "36.7%", "$336.4 million", "$130.4 million", "wastewater pumps"))
    assert shown.count("No answer.") == 1
    assert all((tmp_path / "site/tieout/web/static" / name).exists() for name in ("index.html", "assets/app.js"))


def test_the_trained_weights_stay_light():
    assert sum(file.stat().st_size for file in (ROOT / "src/tieout/models/weights").iterdir()) < 45e6
