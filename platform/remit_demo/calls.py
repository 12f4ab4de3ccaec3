"""What a sample system's handlers are given, and how they refuse."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from importlib.resources import files
from typing import Any

import yaml

Row = dict[str, Any]


class Rejected(Exception):
    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Call:
    """Who is signed in, and the values of the path, the query and the body together."""

    user: str
    values: Row

    def optional(self, name: str) -> str:
        value = self.values.get(name)
        return "" if value is None else str(value).strip()

    def text(self, name: str) -> str:
        if not self.optional(name):
            raise Rejected(f"缺少 {name}。{name} is required.")
        return self.optional(name)

    def number(self, name: str) -> float:
        try:
            number = float(self.text(name))
        except ValueError:
            number = math.nan
        if not 0 <= number < 1e9:
            raise Rejected(f"{name} 必须是非负数。{name} must be a number, zero or more.")
        return int(number) if number.is_integer() else number

    def day(self, name: str) -> str:
        try:
            return date.fromisoformat(self.text(name)).isoformat()
        except ValueError:
            raise Rejected(f"{name} 的格式是 YYYY-MM-DD。{name} must be a date, as YYYY-MM-DD.") from None


def opening_records(system: str) -> dict[str, list[Row]]:
    records: dict[str, list[Row]] = yaml.safe_load((files("remit_demo") / f"records/{system}.yaml").read_bytes())
    return records


def find(rows: Iterable[Row], field: str, value: str) -> Row:
    for row in rows:
        if row[field].casefold() == value.casefold():
            return row
    raise Rejected(f"找不到 {value}。{value} was not found.", 404)


def matching(rows: Iterable[Row], words: str) -> list[Row]:
    return [row for row in rows if any(words.casefold() in str(value).casefold() for value in row.values())]
