"""The sheets of a workbook, which is known by its content."""

import io
from pathlib import Path
from zipfile import ZipFile

from sse_py.core.errors import UserError
from sse_py.tables.cells import Grid

ZIP_START, XLS_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 200_000_000


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP_START, XLS_START))


def read_grids(data: bytes, path: Path) -> dict[str, Grid]:
    try:
        return _grids(data)
    except UserError as error:
        raise UserError(f"{path} is too large: {error}.") from None
    except Exception as error:  # the readers' errors have no common base
        raise UserError(
            f"{path} is no workbook that can be read ({error!s:.100}). Save it as .xlsx, .ods or "
            "CSV, without a password."
        ) from None


def _grids(data: bytes) -> dict[str, Grid]:
    # Imported late, since they are slow to load and most tables are text.
    from sse_py.tables.excel import xls_grids, xlsx_grids
    from sse_py.tables.ods import ods_grids

    if data.startswith(XLS_START):
        return dict(xls_grids(data))
    with ZipFile(io.BytesIO(data)) as archive:
        parts = (part for part in archive.infolist() if part.filename.endswith(".xml"))
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // 10**6
            raise UserError(f"it unpacks to over {limit} MB; split it, or save it as CSV")
        is_ods = "content.xml" in archive.namelist()
        grids = dict(ods_grids(archive.open("content.xml")) if is_ods else xlsx_grids(data))
    if not grids:
        raise ValueError("no sheet is found, as where it was saved as Strict Open XML")
    return grids
