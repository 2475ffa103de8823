import shutil
from pathlib import Path

import openpyxl
import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def stored(tmp_path):
    """A copy of the run in format version 1, with its verdict log beside it."""
    return shutil.copytree(FIXTURES / "format-1", tmp_path / "Études d'été (β)") / "run"


@pytest.fixture(scope="session")
def judged():
    """Save a copy of a workbook with a verdict on a term."""

    def judge(source, target, term, verdict):
        book = openpyxl.load_workbook(source)
        header, *rows = book["asthma"].rows
        for row in ({name.value: cell for name, cell in zip(header, row, strict=True)} for row in rows):
            if row["Term"].value == term:
                row["Verdict"].value = verdict
        book.save(target)
        return target

    return judge
