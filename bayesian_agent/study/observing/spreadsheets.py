"""Reading a CSV file as spreadsheets and forms write them. What is ambiguous is refused."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from sys import intern
from typing import Any, NoReturn

from bayesian_agent.errors import UserError
from bayesian_agent.observer import LARGEST_NUMBER, Column
from bayesian_agent.reading import read_text
from bayesian_agent.text import canonical, listed

LARGEST_FILE = 100 * 10**6
MOST_ROWS = 1_000_000
ORDER = ("step", "trial")  # the names of a column that counts the choices within a round

_MOST_TITLE_ROWS = 20
_NO_VALUE = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"}
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_LIKE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Spreadsheet:
    path: Path
    lines: list[int]  # where each row is in the file
    columns: dict[str, list[Any]]  # under their own names, whatever the file calls them

    def refuse(self, row: int, cause: str) -> NoReturn:
        raise UserError(f"{self.path}, line {self.lines[row]}: {cause}")


def read_spreadsheet(
    path: Path, needed: Sequence[Column], optional: Collection[str]
) -> Spreadsheet:
    """The needed columns, checked, and as text those of the optional ones that it has."""
    text = unicodedata.normalize("NFC", read_text(path, LARGEST_FILE))
    delimiter, header_line, header = _header(path, text, needed)
    if {"player", "choices", canonical("log_evidence")} <= set(header):
        raise UserError(
            f"{path} is a result of observing, and holds no choices. "
            "Keep results outside the folder that is observed."
        )
    places = {column.names[0]: _place(path, header, column) for column in needed}
    places |= {name: header.index(name) for name in optional if name in header}
    sheet = Spreadsheet(path, [], {name: [] for name in places})
    for line, cells in _rows(path, text, delimiter):
        if line <= header_line:
            continue
        sheet.lines.append(line)
        if any(map(str.strip, cells[len(header) :])):
            sheet.refuse(-1, f"it has {len(cells)} cells, and the header has {len(header)}")
        if len(sheet.lines) > MOST_ROWS:
            raise UserError(f"{path} passes the limit of {MOST_ROWS:,} rows. Split it by player.")
        for name, place in places.items():
            sheet.columns[name].append(intern(cells[place].strip()) if place < len(cells) else "")
    if not sheet.lines:
        raise UserError(f"{path} has a header, but no choices")
    for column in needed:
        name = column.names[0]
        if not column.may_be_empty:
            _check_filled(sheet, name)
        if column.is_number:
            sheet.columns[name] = _numbers(sheet, name, delimiter)
    return sheet


def check_order(sheet: Spreadsheet, rows: Sequence[int]) -> None:
    """One player's rows. Sorted or pasted twice, they would be read as a different history."""
    name = next((name for name in ORDER if name in sheet.columns), None)
    if name is None or "round" not in sheet.columns:
        return
    last: dict[str, int] = {}
    for row in rows:
        step, label = sheet.columns[name][row], sheet.columns["round"][row]
        if not (step.isdecimal() and len(step) < 10):
            continue
        if int(step) <= last.get(label, -1):
            sheet.refuse(
                row,
                f"{name} {step} comes after {name} {last[label]} in round {label}. Each "
                "player's rows must be in the order of play, with a name for each round.",
            )
        last[label] = int(step)


def _rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its line."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{path}, line {line}: {error}. Check its quotation marks.") from None


def _header(path: Path, text: str, needed: Sequence[Column]) -> tuple[str, int, list[str]]:
    """The delimiter and the early line that give most of the needed names, and those names."""
    candidates = [
        (delimiter, line, [canonical(cell) for cell in cells])
        for delimiter in ",;\t"
        for reader in [
            csv.reader(io.StringIO(text[:100_000]), delimiter=delimiter, skipinitialspace=True)
        ]
        for line, cells in ((reader.line_num, row) for row in islice(reader, _MOST_TITLE_ROWS))
    ]
    if not candidates:
        raise UserError(f"{path} is empty")
    return max(candidates, key=lambda each: sum(bool({*c.names} & {*each[2]}) for c in needed))


def _place(path: Path, header: list[str], column: Column) -> int:
    own = column.names[0]
    found = [name for name in header if name == own] or [n for n in header if n in column.names]
    if not found:
        raise UserError(f"{path} has no column named {listed(column.names, 'or')}")
    if len(found) > 1:
        raise UserError(f"{path}: {listed(found)} could each be the {own}. Name just one '{own}'.")
    return header.index(found[0])


def _check_filled(sheet: Spreadsheet, name: str) -> None:
    # Na and Nan are people.
    missing = {""} if name == "player" else _NO_VALUE
    for row, text in enumerate(sheet.columns[name]):
        if text in missing:
            sheet.refuse(row, f"the {name} is missing")


def _numbers(sheet: Spreadsheet, name: str, delimiter: str) -> list[float]:
    texts = [text.replace("\N{MINUS SIGN}", "-") for text in sheet.columns[name]]
    for row, text in enumerate(texts):
        if not _NUMBER.fullmatch(text) or abs(float(text.replace(",", "."))) > LARGEST_NUMBER:
            sheet.refuse(
                row, f"the {name} '{text[:40]}' is not a number within ±{LARGEST_NUMBER:g}"
            )
    # Semicolons go with decimal commas. The other mark may be one too, or may group thousands.
    usual, other = (",", ".") if delimiter == ";" else (".", ",")
    marked = [row for row, text in enumerate(texts) if other in text]
    doubtful = [row for row in marked if _LIKE_THOUSANDS.fullmatch(texts[row])]
    if doubtful and (doubtful == marked or any(usual in text for text in texts)):
        text = texts[doubtful[0]]
        whole, decimal = text.replace(other, ""), text.replace(other, usual)
        sheet.refuse(doubtful[0], f"the {name} '{text}' is ambiguous. Write {whole} or {decimal}.")
    return [float(text.replace(",", ".")) for text in texts]
