"""The results of the commands: the fields of their JSON, with lists of records as data frames."""

import html
import pathlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from . import _exports
from ._call import InputError, call
from ._convert import Data, Path, as_setting, as_source, counts_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Result:
    """What a command found. Each field of its JSON is an attribute; printing gives its summary."""

    data: dict[str, Any]
    """How the data were read."""
    seed: int

    def __init__(self, reply: dict[str, Any], request: dict[str, Any] | None = None) -> None:
        fields = reply.pop("result")
        for name in ("draws", "parameter_draws", "directory"):
            if name in reply:
                fields[name] = reply.pop(name)
        vars(self).update(fields, seed=int(reply["seed"]), _reply=reply, _request=request or {})

    if TYPE_CHECKING:
        _reply: dict[str, Any]
        _request: dict[str, Any]

        def __getattr__(self, name: str) -> Any: ...

    def summary(self) -> str:
        """The text that the command line prints."""
        return str(self._reply["summary"])

    def __repr__(self) -> str:
        return self.summary().rstrip("\n")

    def _table(self, name: str) -> pd.DataFrame:
        table = vars(self).get(name)
        if not isinstance(table, pd.DataFrame):
            raise InputError(
                f"this result has no {name.replace('_', ' ')}. It takes two variables, and "
                "parameters take the conjugate score and parameters.draws above 0."
            )
        return table


class _Reported(Result):
    def to_html(self, path: Path | None = None) -> str:
        """The report, as one page that works offline. With a path, it is also saved."""
        page = str(self._reply["report"])
        if path is not None:
            pathlib.Path(path).write_text(page, encoding="utf-8")
        return page

    def _repr_html_(self) -> str:
        # The frame keeps the report's styles and scripts apart from the notebook's.
        return (
            '<iframe title="primejump report" sandbox="allow-scripts allow-downloads" '
            'style="width: 100%; height: 640px; border: 0" '
            f'srcdoc="{html.escape(self.to_html())}"></iframe>'
        )


class _Estimated(Result):
    parameters: pd.DataFrame
    odds_ratios: pd.DataFrame
    parameter_draws: pd.DataFrame

    def _to_arviz(self, name: str) -> Any:
        # ArviZ has no weights.
        return _exports.to_arviz(self._table(name).take(self._reply[f"resampled_{name}"]))

    def coef(self) -> "pd.Series[float]":
        """The posterior means of the baseline-coded parameters."""
        return self._table("parameters").set_index("label")["mean"]

    def predict(
        self,
        rows: Data,
        target: str | Iterable[str] | None = None,
        given: str | Iterable[str] | None = None,
    ) -> pd.DataFrame:
        """Posterior predictive probabilities for new rows.

        Args:
            rows: Data in any form that `run` takes. Missing values are summed out.
            target: The variables to predict. Without any, each whole row gets a probability.
            given: The variables to use. By default, all the others that the rows have.

        Returns:
            A row for each row, with the held-out score in `attrs["log_score"]`.
        """
        index = rows.index if isinstance(rows, pd.DataFrame | pd.Series) else None
        if isinstance(rows, pd.Series):
            # The engine knows the counts of new rows by the name that they had in the data.
            name = self.data["count_column"]
            rows = counts_frame(rows, name) if name else counts_frame(rows).iloc[:, :-1]
        options = {
            "rows": as_source(rows),
            "targets": as_setting(target),
            "given": as_setting(given),
            "posterior": self._reply.get("posterior"),
        }
        result = call("predict", {**self._request, **options})["result"]
        predictions: pd.DataFrame = result["rows"]
        if index is not None:
            predictions.index = index
        predictions.attrs["log_score"] = result["log_score"]
        return predictions


class Search(_Reported, _Estimated):
    """The result of `run`."""

    converged: bool
    verdict: str
    stop_reason: str
    warnings: list[str]
    models: pd.DataFrame
    """From the most probable down."""
    edges: pd.DataFrame
    """Every pair of variables."""
    terms: pd.DataFrame
    """The interactions of three or more variables that were seen."""
    draws: pd.DataFrame
    diagnostics: dict[str, Any]

    def to_networkx(self, threshold: float = 0.5) -> Any:
        """A `networkx.Graph` of the edges whose probability reaches the threshold."""
        return _exports.to_networkx(self.data["variables"]["name"], self._table("edges"), threshold)

    def to_arviz(self, what: Literal["models", "parameters"] = "models") -> Any:
        """The chains' edge indicators, or the averaged parameters, as ArviZ data."""
        names = {"models": "draws", "parameters": "parameter_draws"}
        if what not in names:
            raise InputError(f"what: {what!r} is not a choice. Give 'models' or 'parameters'.")
        return self._to_arviz(names[what])

    def plot(
        self,
        kind: Literal["graph", "inclusion", "models", "effects", "trace"] = "graph",
        *,
        top: int = 20,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draws with Matplotlib. `top` limits the models or effects that are shown."""
        from . import _plots

        return _plots.plot(self, kind, top, ax)


class Fit(_Estimated):
    """The result of `fit`."""

    fit: dict[str, Any]
    """The deviance and other measures, at the maximum-likelihood estimate."""
    cells: pd.DataFrame
    margins: pd.DataFrame

    def to_arviz(self) -> Any:
        """The draws of the parameters, as ArviZ data."""
        return self._to_arviz("parameter_draws")

    def plot(self, *, top: int = 20, ax: "Axes | None" = None) -> "Axes":
        """Draws the clearest odds ratios with Matplotlib."""
        from . import _plots

        return _plots.plot(self, "effects", top, ax)


class Comparison(Result):
    """The result of `score`."""

    models: pd.DataFrame
    bayes_factors: pd.DataFrame


class Conditional(_Reported):
    """The result of `conditional`."""

    conditioning_sets: pd.DataFrame
    models: pd.DataFrame
    """From the most probable down."""
