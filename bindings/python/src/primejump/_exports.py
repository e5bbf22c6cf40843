"""Conversions to the objects of optional packages."""

from collections.abc import Iterable
from typing import Any

import pandas as pd


def to_networkx(names: Iterable[str], edges: pd.DataFrame, threshold: float) -> Any:
    import networkx

    likely = edges[edges["probability"] >= threshold]
    details = likely[["probability", "probability_se", "log_bayes_factor"]].to_dict("records")
    graph = networkx.Graph()
    graph.add_nodes_from(names)
    graph.add_edges_from(zip(likely["from"], likely["to"], details, strict=True))
    return graph


def to_arviz(draws: pd.DataFrame) -> Any:
    import arviz

    chains = draws[".chain"].nunique()
    length = int(draws[".chain"].value_counts().min()) if chains else 0
    draws = draws.groupby(".chain").head(length)

    def by_chain(columns: "pd.DataFrame | pd.Series[Any]") -> Any:
        return columns.to_numpy().reshape(chains, length, *columns.shape[1:])

    statistics = {"lp__": "lp", "model_draw": "model_draw"}
    groups: dict[str, dict[str, Any]] = {"posterior": {}, "sample_stats": {}}
    # The columns edge[a,b], edge[a,c], ... become one variable with a labelled dimension.
    families: dict[str, list[str]] = {}
    for name in draws.columns:
        if name in statistics:
            groups["sample_stats"][statistics[name]] = by_chain(draws[name])
        elif "[" in name:
            families.setdefault(name.partition("[")[0], []).append(name)
        elif not name.startswith("."):
            groups["posterior"][name] = by_chain(draws[name])
    for family, names in families.items():
        groups["posterior"][family] = by_chain(draws[names])
    labels = {
        "dims": {family: [f"{family}_term"] for family in families},
        "coords": {
            f"{family}_term": [name[len(family) + 1 : -1] for name in names]
            for family, names in families.items()
        },
    }
    groups = {name: group for name, group in groups.items() if group}
    if arviz.__version__.startswith("0."):
        return arviz.from_dict(**groups, **labels)
    return arviz.from_dict(groups, **labels)
