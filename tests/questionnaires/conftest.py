import csv

import pytest
from openpyxl import Workbook


@pytest.fixture
def write_file(tmp_path):
    """Return a function that writes text or bytes unchanged, or rows in the format of the file name's suffix."""

    def write_file(name, content):
        path = tmp_path / name
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        elif path.suffix == ".xlsx":
            workbook = Workbook()
            for row in content:
                workbook.active.append(row)
            workbook.save(path)
        else:
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",").writerows(content)
        return path

    return write_file
