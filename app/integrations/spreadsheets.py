"""Tables in files: reading whatever a spreadsheet saved, and writing what one can safely open.

The libraries are slow to import, so each is imported where it is used.
"""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from app.errors import UserError

MEGABYTE = 1024 * 1024
LARGEST_FILE = 5 * MEGABYTE
LARGEST_UNPACKED = 25 * MEGABYTE
MOST_ROWS = 20_000
# Every gradebook says who a student is before it lists their grades.
COLUMNS_READ = 40

# A row's number, as a spreadsheet or editor shows it, and its cells.
Row = tuple[int, list[str]]
Cell = str | float | None

_LIKELY_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAMPLE = 8000
_LAST_ROW = 2**20
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffe\uffff]")
_INVISIBLE = re.compile(r"[\u200b\u200e\u200f\ufeff]")
# How files keep a spreadsheet from reading text as a number or formula: ="007", '007 and '=1+1.
_GUARDED = re.compile(r"""="(?P<quoted>.*)"|'(?P<prefixed>[-=+@\d].*)""")
_SAVE_AGAIN = "Save it as CSV or xlsx, and try again."


def read_sheets(data: bytes, encoding: str = "") -> list[list[Row]]:
    """The rows that are not empty, of a text file or of each sheet of a workbook."""
    if len(data) > LARGEST_FILE:
        raise UserError(
            f"The file is larger than {LARGEST_FILE // MEGABYTE} MB. "
            "Delete its columns of grades, or split it."
        )
    if data.startswith(_OLD_EXCEL):
        raise UserError(f"This is an old or password-protected Excel file. {_SAVE_AGAIN}")
    if data.startswith(_ZIP):
        return _workbook_sheets(data)
    return [_tidy_rows(_text_rows(_decode(data, encoding)))]


def tidy(cell: str) -> str:
    """One line, with single spaces and each accent joined to its letter."""
    text = unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", cell).split()))
    if guarded := _GUARDED.fullmatch(text):
        return guarded["quoted"] or guarded["prefixed"] or ""
    return text


def _tidy_rows(rows: Iterable[Sequence[str]]) -> list[Row]:
    found: list[Row] = []
    for number, cells in enumerate(rows, start=1):
        if any(cells) and any(tidied := [cell and tidy(cell) for cell in cells]):
            found.append((number, tidied))
        if len(found) > MOST_ROWS:
            raise UserError(f"The file has more than {MOST_ROWS:,} rows. Split it into several.")
    return found


def _decode(data: bytes, encoding: str) -> str:
    import chardet

    if not encoding:
        found = chardet.detect(data, max_bytes=LARGEST_FILE, include_encodings=_LIKELY_ENCODINGS)
        encoding = found["encoding"] or "utf-8"
    try:
        # Encoding it again refuses the half-characters that a few codecs let through.
        return data.decode(encoding).encode().decode()
    except LookupError:
        raise UserError(f"There is no encoding “{encoding}”. Try utf-8 or cp1252.") from None
    except ValueError:
        raise UserError(
            f"The file is not text in {encoding}. Choose another encoding, or save it as xlsx."
        ) from None


def _text_rows(text: str) -> Iterator[list[str]]:
    import clevercsv

    text = io.StringIO(text, newline=None).read()
    dialect = clevercsv.Detector().detect(_CONTROLS.sub("", text[:_SAMPLE]), delimiters=",;\t")
    delimiter = (dialect and dialect.delimiter) or ","
    # The empty line that is added comes out as an empty row, unless a quotation runs on over it.
    reader = csv.reader(io.StringIO(f"{text}\n\n"), delimiter=delimiter, skipinitialspace=True)
    number, cells = 0, list[str]()
    try:
        for cells in reader:
            number += 1
            yield cells
    except csv.Error:
        raise UserError(f"Row {number + 1} never ends: is this a table? {_SAVE_AGAIN}") from None
    if cells:
        raise UserError(f"A quotation mark in row {number} is never closed. Close or remove it.")


def _workbook_sheets(data: bytes) -> list[list[Row]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
                raise UserError(
                    f"The workbook unpacks to more than {LARGEST_UNPACKED // MEGABYTE} MB. "
                    "Save the class list alone, as CSV."
                )
        with warnings.catch_warnings(action="ignore"):  # They concern styles, not cells.
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [_tidy_rows(_sheet_rows(sheet)) for sheet in shown]
    except UserError:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in the zip or XML readers.
        raise UserError(f"The file is damaged, or is not an xlsx. {_SAVE_AGAIN}") from error


def _sheet_rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs state the wrong size.
    for number, cells in enumerate(sheet.iter_rows(max_col=COLUMNS_READ), start=1):
        if number > _LAST_ROW:
            raise ValueError("A row lies beyond the end of the sheet.")
        yield ["" if cell.value is None else _as_shown(cell) for cell in cells]


def _as_shown(cell: Any) -> str:
    """An id stored as a number keeps the zeros that its format puts in front."""
    if isinstance(cell.value, int | float) and cell.value == int(cell.value):
        zeros = cell.number_format if set(cell.number_format) == {"0"} else ""
        return str(int(cell.value)).zfill(len(zeros))
    return str(cell.value)


def csv_bytes(
    rows: Iterable[Sequence[Cell]], *, quote_all: bool = False, for_excel: bool = False
) -> bytes:
    """UTF-8. Text that a spreadsheet would run as a formula gets an apostrophe in front.

    `for_excel` adds a byte-order mark, without which Excel garbles accents.
    """
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerows([_csv_cell(cell) for cell in row] for row in rows)
    return out.getvalue().encode("utf-8-sig" if for_excel else "utf-8")


def _csv_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell
    return "" if cell is None else f"{cell:.15g}"


def xlsx_bytes(title: str, rows: Sequence[Sequence[Cell]]) -> bytes:
    """The first row is the header. Text is stored as text, whatever it looks like."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "B2"
    for number, column in enumerate(zip(*rows, strict=True), start=1):
        width = max(len(str(cell)) for cell in column) + 2
        sheet.column_dimensions[get_column_letter(number)].width = min(width, 40)

    def text_cell(text: str) -> Any:
        cell = WriteOnlyCell(sheet, _CONTROLS.sub("", text))
        cell.data_type = "s"
        if text.startswith(_FORMULA_STARTS):
            cell.quotePrefix = True
        return cell

    for row in rows:
        sheet.append([text_cell(cell) if isinstance(cell, str) else cell for cell in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
