"""Turns records into JSON and arrays, and back, by their fields' annotations.

A file only ever supplies values: which type is built where is fixed by the annotations. A field
that a file lacks takes its default, which is how an older file meets a newer record.
"""

import dataclasses
import math
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from msim_gui.engine.model import Model

Record = TypeVar("Record")

_LARGEST_INTEGER = 2**31


class UnknownField(ValueError):
    """Dropping the field would lose it at the next save."""


class Encoder:
    def __init__(self, special: Mapping[type, Callable[[Any], Any]]) -> None:
        """`special` gives the JSON of the types that are not written field by field."""
        self.special = special
        self.arrays: dict[str, np.ndarray] = {}

    def fields(self, record: Any) -> dict[str, Any]:
        return {f.name: self.value(getattr(record, f.name)) for f in dataclasses.fields(record)}

    def value(self, value: Any) -> Any:
        if type(value) in self.special:
            return self.special[type(value)](value)
        match value:
            case Enum():
                return value.value
            case np.generic():
                return value.item()
            case None | bool() | int() | float() | str():
                return value
            case range():
                return [value.start, value.stop]
            case tuple() | list():
                return [self.value(item) for item in value]
            case dict():
                return {key: self.value(item) for key, item in value.items()}
            case np.ndarray() if value.dtype.names:
                return {column: self.value(value[column]) for column in value.dtype.names}
            case np.ndarray():
                name = str(len(self.arrays))
                self.arrays[name] = np.ascontiguousarray(value)
                return name
        return self.fields(value)


class Decoder:
    """Raises ValueError, TypeError or LookupError for data that does not fit."""

    def __init__(
        self, arrays: Mapping[str, np.ndarray], special: Mapping[type, Callable[[Any], Any]]
    ) -> None:
        self.special = special
        self.arrays = dict(arrays)

    def fields(self, kind: type[Record], data: Any) -> Record:
        hints = _hints(kind)  # type: ignore[arg-type]
        if unknown := _exactly(dict, data).keys() - hints.keys():
            raise UnknownField(min(unknown))
        return kind(**{name: self.value(hints[name], item) for name, item in data.items()})

    def value(self, kind: Any, data: Any) -> Any:
        origin, members = get_origin(kind), get_args(kind)
        if kind in self.special:
            return self.special[kind](data)
        if origin is UnionType:
            (present,) = (member for member in members if member is not NoneType)
            return None if data is None else self.value(present, data)
        if origin is tuple:
            items = _exactly(list, data)
            kinds = members[:1] * len(items) if members[-1] is ... else members
            return tuple(self.value(k, item) for k, item in zip(kinds, items, strict=True))
        if origin is dict:
            return {k: self.value(members[1], item) for k, item in _exactly(dict, data).items()}
        if kind is range:
            return range(*self.value(tuple[int, int], data))
        if kind is np.ndarray:
            return self._array(data)
        if kind in (int, float):
            return _number(kind, data)
        if kind in (bool, str):
            return _exactly(kind, data)
        return kind(data) if issubclass(kind, Enum) else self.fields(kind, data)

    def _array(self, data: Any) -> np.ndarray:
        """Each stored array serves once, so a small file cannot describe a huge case."""
        if isinstance(data, str):
            return self.arrays.pop(data)
        columns = {name: self.arrays.pop(key) for name, key in _exactly(dict, data).items()}
        ((length,),) = {column.shape for column in columns.values()}
        table = np.empty(length, [(name, column.dtype) for name, column in columns.items()])
        for name, column in columns.items():
            table[name] = column
        return table


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, localns={"Model": Model})


def _exactly(kind: type, data: Any) -> Any:
    if type(data) is not kind:
        raise TypeError(f"a {type(data).__name__} in place of a {kind.__name__}")
    return data


def _number(kind: type, data: Any) -> float:
    number = float(data) if kind is float and type(data) is int else _exactly(kind, data)
    if not math.isfinite(number) or (kind is int and abs(number) > _LARGEST_INTEGER):
        raise ValueError("a number out of range")
    return number
