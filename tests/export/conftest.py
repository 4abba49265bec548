import shutil
import subprocess

import openpyxl
import pytest

from tests.support.programs import missing


@pytest.fixture(scope="session")
def recalculated(tmp_path_factory):
    """Workbooks as LibreOffice works them out. They are saved without their stored results first."""
    if not (office := shutil.which("soffice")):
        missing("needs LibreOffice Calc (soffice)")
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('office').as_uri()}"

    def recalculate(books):
        folder = tmp_path_factory.mktemp("books")
        names = [f"{number}.xlsx" for number in range(len(books))]
        for name, book in zip(names, books, strict=True):
            book.save(folder / name)
        command = [office, profile, "--headless", "--convert-to", "xlsx", "--outdir", "done", *names]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
        return [openpyxl.load_workbook(folder / "done" / name, data_only=True) for name in names]

    return recalculate
