"""Bayesian selection of log-linear models for categorical data.

>>> import primejump
>>> result = primejump.run(frame, space="hierarchical", seed=2)
>>> result.edges
"""

from ._call import InputError, PrimejumpWarning, Progress
from ._commands import conditional, fit, inspect, prior, run, score
from ._convert import from_counts
from ._results import Comparison, Conditional, Fit, Result, Search

__version__ = "0.1.0"

__all__ = [
    "Comparison",
    "Conditional",
    "Fit",
    "InputError",
    "PrimejumpWarning",
    "Progress",
    "Result",
    "Search",
    "conditional",
    "fit",
    "from_counts",
    "inspect",
    "prior",
    "run",
    "score",
]
