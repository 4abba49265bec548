"""Results as the plain values of JSON."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any


def to_record(result: object) -> Any:
    """Numbers become decimal strings with no exponent, and dates ISO strings."""
    match result:
        case str() | int() | float() | None:
            return result
        case Decimal():
            digits = f"{result:f}" if result else "0"
            return digits.rstrip("0").rstrip(".") if "." in digits else digits
        case date() | Path():
            return str(result)
        case tuple() | list():
            return [to_record(item) for item in result]
        case Mapping():
            return {key: to_record(value) for key, value in result.items()}
        case _ if is_dataclass(result):
            return {field.name: to_record(getattr(result, field.name)) for field in fields(result)}
    raise TypeError(f"{type(result).__name__} has no JSON form")
