"""Python's data and settings, in the forms that the engine's service layer takes."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
import pandas as pd

from ._call import InputError

Path: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = "Path | pd.DataFrame | pd.Series[Any] | npt.NDArray[Any] | Mapping[str, Any]"
Model: TypeAlias = str | Iterable[Iterable[str]]


def from_counts(
    counts: npt.ArrayLike, levels: Mapping[str, Sequence[Any]] | Sequence[str] | None = None
) -> "pd.Series[Any]":
    """Turns a contingency table with an axis for each variable into data for any command.

    Args:
        counts: The count of each cell.
        levels: The variables' names in the order of the axes, or a dict that also has their levels.
            By default the names are V1, V2, ..., and the levels 0, 1, ...
    """
    array = np.asarray(counts)
    names = [f"V{axis + 1}" for axis in range(array.ndim)] if levels is None else list(levels)
    labels = levels.values() if isinstance(levels, Mapping) else map(range, array.shape)
    axes = [pd.CategoricalIndex(list(axis), categories=list(axis)) for axis in labels]
    if len(names) != array.ndim or tuple(map(len, axes)) != array.shape:
        raise InputError(
            f"the counts have the shape {array.shape}. Give a name for each axis, and a level for "
            "each place along it."
        )
    return pd.Series(array.ravel(), index=pd.MultiIndex.from_product(axes, names=names))


def counts_frame(counts: "pd.Series[Any]", name: str = "count") -> pd.DataFrame:
    """One row a cell, with the counts last."""
    if None in counts.index.names:
        raise InputError(
            "a Series must hold counts, with the variables as its named index, as value_counts() "
            "gives them. For a column of cases, use to_frame()."
        )
    frame = counts.index.to_frame(index=False)
    while name in frame.columns:
        name += "_"
    frame[name] = counts.array
    return frame


def as_source(data: Data) -> str | list[dict[str, Any]]:
    """A path, or a copy of the columns: a result keeps them, whatever happens to the original."""
    if isinstance(data, str | os.PathLike):
        path = os.path.expanduser(data)
        return os.path.join(os.getcwd(), path) if os.path.exists(path) else path
    frame = _as_frame(data)
    return [_as_column(str(name), column) for name, column in frame.items()]


def _as_frame(data: object) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, np.ndarray) and data.dtype.names is None:
        if data.ndim != 2:
            raise InputError(
                "an array needs a row for each case and a column for each variable. For a "
                "contingency table, use primejump.from_counts()."
            )
        return pd.DataFrame(data, columns=[f"V{place + 1}" for place in range(data.shape[1])])
    if isinstance(data, np.ndarray | Mapping):
        return pd.DataFrame(dict(data) if isinstance(data, Mapping) else data)
    raise TypeError(
        "expected a pandas DataFrame, a Series of counts, a NumPy array, a dict of columns or a "
        f"path, but found {type(data).__name__}."
    )


def _as_column(name: str, column: "pd.Series[Any]") -> dict[str, Any]:
    if column.dtype.kind == "f":
        return {"name": name, "numbers": column.to_numpy(np.float64, na_value=np.nan, copy=True)}
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    try:
        codes, labels = (
            (column.cat.codes.to_numpy(), column.cat.categories)
            if is_categorical
            else column.factorize()
        )
    except TypeError as error:
        raise InputError(
            f"the data: column '{name}' holds values that cannot be levels ({error}). Give it one "
            "value a row, or leave it out."
        ) from None
    return {
        "name": name,
        "codes": codes.astype(np.min_scalar_type(-len(labels) - 1)),
        "labels": [_as_text(label) for label in labels.tolist()],
        "labels_are_levels": is_categorical,
    }


def _as_text(value: object) -> str:
    if isinstance(value, float | np.floating) and value.is_integer() and -(2**53) < value < 2**53:
        return str(int(value))
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def as_setting(value: object) -> Any:
    """Lists and dicts of text: only the engine knows what a setting's text means."""
    if value is None:
        return None
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return {_as_text(key): as_setting(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [as_setting(item) for item in value]
    return _as_text(value)


def as_model(model: Model) -> str:
    """Text in either notation stays. Generators are written in brackets."""
    if isinstance(model, str):
        return model

    def quoted(name: object) -> str:
        return '"{}"'.format(str(name).replace("\\", "\\\\").replace('"', '\\"'))

    terms = ([term] if isinstance(term, str) else term for term in model)
    return "".join(f"[{','.join(map(quoted, term))}]" for term in terms) or "[]"


def as_request(
    data: Data, settings: Mapping[str, object], config: Path | None, threads: int | None
) -> dict[str, Any]:
    """What every command needs."""
    if isinstance(data, pd.Series):
        data = counts_frame(data)
        settings = {**settings, "data.count": data.columns[-1]}
    return {
        "data": as_source(data),
        "settings": as_setting(settings),
        "config": None if config is None else as_source(config),
        "threads": as_setting(threads),
    }
