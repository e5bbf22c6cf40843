"""Plots, with Matplotlib."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from ._call import InputError
from ._results import Result

INK = "#1f5f8b"


def plot(result: Result, kind: str, top: int, ax: Axes | None) -> Axes:
    kinds: dict[str, Callable[[Axes], None]] = {
        "graph": lambda ax: _graph(ax, _names(result), result._table("edges")),
        "inclusion": lambda ax: _inclusion(ax, _names(result), result._table("edges")),
        "models": lambda ax: _models(ax, result._table("models").head(top)),
        "effects": lambda ax: _effects(ax, result._table("odds_ratios"), top),
        "trace": lambda ax: _trace(ax, result._table("draws")),
    }
    if kind not in kinds:
        raise InputError(f"kind: {kind!r} is not a choice. Give one of {', '.join(kinds)}.")
    if ax is None:
        _, ax = plt.subplots(layout="constrained")
    kinds[kind](ax)
    return ax


def _names(result: Result) -> "pd.Index[str]":
    names: list[str] = list(result.data["variables"]["name"])
    return pd.Index(names)


def _plain(text: str) -> str:
    """Matplotlib would take text between dollar signs for mathematics."""
    return text.replace("$", r"\$")


def _font_size(count: int) -> float:
    return min(10, max(3.5, 250 / count))


def _graph(ax: Axes, names: "pd.Index[str]", edges: pd.DataFrame) -> None:
    angles = np.pi / 2 - 2 * np.pi * np.arange(len(names)) / len(names)
    places = np.column_stack([np.cos(angles), np.sin(angles)])
    size = _font_size(len(names))
    probability = edges["probability"]
    for chosen, label, colour, style in (
        (probability >= 0.9, "present (0.9 or more)", INK, "solid"),
        (probability.between(0.1, 0.9, "neither"), "undecided (0.1 to 0.9)", "grey", "dashed"),
    ):
        ends = [places[names.get_indexer(pd.Index(edges[end][chosen]))] for end in ("from", "to")]
        widths = 0.25 * size * probability[chosen]
        lines = list(np.stack(ends, axis=1))
        ax.add_collection(LineCollection(lines, colors=colour, linestyles=style, lw=list(widths)))
        ax.plot([], [], color=colour, linestyle=style, label=label)
    ax.scatter(places[:, 0], places[:, 1], s=size**2, color="white", edgecolors="black", zorder=3)
    # Many labels fit only as spokes.
    as_spokes = len(names) > 16
    for name, (across, up) in zip(names, places, strict=True):
        side = "left" if across >= 0 else "right"
        ax.text(
            1.08 * across,
            (1.08 if as_spokes else 1.12) * up,
            _plain(name),
            fontsize=size,
            ha=side if as_spokes or abs(across) > 0.1 else "center",
            va="center",
            rotation=np.degrees(np.arctan2(up if across >= 0 else -up, abs(across))) * as_spokes,
            rotation_mode="anchor",
        )
    ax.set(xlim=(-1.3, 1.3), ylim=(-1.3, 1.3), aspect="equal")
    ax.set_axis_off()
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False, fontsize=8)


def _inclusion(ax: Axes, names: "pd.Index[str]", edges: pd.DataFrame) -> None:
    first, second = (names.get_indexer(pd.Index(edges[end])) for end in ("from", "to"))
    matrix = np.full((len(names), len(names)), np.nan)
    matrix[first, second] = matrix[second, first] = edges["probability"]
    image = ax.imshow(matrix, cmap="Blues", vmin=0, vmax=1)
    ax.figure.colorbar(image, ax=ax, label="Posterior probability of the edge")
    labels = [_plain(name) for name in names]
    ax.set_xticks(range(len(names)), labels, rotation=90, fontsize=_font_size(len(names)))
    ax.set_yticks(range(len(names)), labels, fontsize=_font_size(len(names)))


def _models(ax: Axes, models: pd.DataFrame) -> None:
    ax.bar(np.arange(len(models)) + 1, models["probability"], color=INK)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel="Rank of the model", ylabel="Posterior probability")
    ax.set_xlim(0.4, len(models) + 0.6)


def _effects(ax: Axes, ratios: pd.DataFrame, top: int) -> None:
    clarity = (ratios["log_mean"].abs() / ratios["log_sd"]).fillna(0)
    ratios = ratios.loc[clarity.nlargest(top).index[::-1]]
    places = np.arange(len(ratios))
    ax.axvline(1, color="grey", linestyle="dashed")
    # An empty cell can leave an interval that would dwarf the others.
    lowest, highest = min(1e-3, ratios["median"].min()), max(1e3, ratios["median"].max())
    ax.hlines(places, ratios["lower"], ratios["upper"], color=INK)
    ax.plot(ratios["median"], places, "o", color=INK)
    ax.set_yticks(places, [_plain(label) for label in ratios["label"]], fontsize=8)
    ax.set(xscale="log", xlabel="Odds ratio, with 95% interval")
    ax.set_xlim(max(ax.get_xlim()[0], lowest / 2), min(ax.get_xlim()[1], highest * 2))
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if _is_narrow(ax) else (1,)))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter(NullFormatter())


def _is_narrow(ax: Axes) -> bool:
    left, right = ax.get_xlim()
    return right < 1e3 * left


def _trace(ax: Axes, draws: pd.DataFrame) -> None:
    for _, chain in draws.groupby(".chain"):
        ax.plot(chain[".iteration"], chain["lp__"], linewidth=0.6, alpha=0.7)
    ax.set(xlabel="Draw", ylabel="Log posterior")
