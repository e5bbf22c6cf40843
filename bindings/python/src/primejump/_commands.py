"""The commands. Each is one call to the engine."""

from collections.abc import Iterable

from ._call import Watcher, call
from ._convert import Data, Model, Path, as_model, as_request, as_setting
from ._results import Comparison, Conditional, Fit, Result, Search


def run(
    data: Data,
    /,
    *,
    config: Path | None = None,
    threads: int | None = None,
    overwrite: bool = False,
    progress: Watcher = None,
    **settings: object,
) -> Search:
    """Searches the log-linear models of a table.

    Args:
        data: A DataFrame, dict of columns or 2-D array with one row per case, or per cell with a
            column of counts; a Series of counts (see `from_counts`); or the path of a data file or
            config. A categorical column brings its levels.
        config: A config whose settings apply to `data`.
        threads: By default, every core. The result does not depend on it.
        overwrite: Whether the setting `directory` may replace another analysis's files.
        progress: Whether to show progress, or a function that is given each `Progress` and may
            return False to stop the search and keep what it has.
        **settings: Any key of a config, by its last part (`space="hierarchical"`), by section
            (`prior={"models": "uniform"}`) or whole (`**{"search.seed": 2}`).

    Raises:
        InputError: For a fault in the data or the settings.
    """
    request = as_request(data, settings, config, threads)
    return Search(call("run", {**request, "overwrite": bool(overwrite)}, progress), request)


def inspect(data: Data, /, *, config: Path | None = None, **settings: object) -> Result:
    """Says how the data are read. The arguments are those of `run`."""
    return Result(call("inspect", as_request(data, settings, config, None)))


def score(
    data: Data,
    /,
    models: str | Iterable[Model],
    *,
    config: Path | None = None,
    threads: int | None = None,
    **settings: object,
) -> Comparison:
    """Gives the evidence, prime components and Bayes factors of some models.

    A model is `"a*b + b*c"`, `"[a,b][b,c]"` or `[["a", "b"], ["b", "c"]]`. The other arguments are
    those of `run`.
    """
    request = as_request(data, settings, config, threads)
    texts = [models] if isinstance(models, str) else [as_model(model) for model in models]
    return Comparison(call("score", {**request, "models": texts}))


def fit(
    data: Data,
    /,
    model: Model,
    *,
    margins: Iterable[Iterable[str]] = (),
    config: Path | None = None,
    threads: int | None = None,
    overwrite: bool = False,
    **settings: object,
) -> Fit:
    """Gives one model's parameters, odds ratios and fit.

    `margins` are further sets of variables to fit and check. The model is written as for `score`,
    and the other arguments are those of `run`.
    """
    request = {**as_request(data, settings, config, threads), "models": as_model(model)}
    options = {"margins": as_setting(margins), "overwrite": bool(overwrite)}
    return Fit(call("fit", {**request, **options}), request)


def conditional(
    data: Data,
    /,
    *,
    config: Path | None = None,
    threads: int | None = None,
    overwrite: bool = False,
    progress: Watcher = None,
    **settings: object,
) -> Conditional:
    """Searches the strata of a table, and combines their structures.

    The setting `sets=[["sex"], ["age", "region"]]` chooses the strata. The arguments are those of
    `run`.
    """
    request = {**as_request(data, settings, config, threads), "overwrite": bool(overwrite)}
    return Conditional(call("conditional", request, progress))


def prior(
    data: Data,
    /,
    model: Model | None = None,
    *,
    config: Path | None = None,
    threads: int | None = None,
    overwrite: bool = False,
    **settings: object,
) -> Result:
    """Shows what the prior says about a model's parameters. The arguments are those of `fit`."""
    request = as_request(data, settings, config, threads)
    options = {"models": None if model is None else as_model(model), "overwrite": bool(overwrite)}
    return Result(call("prior", {**request, **options}))
