from pathlib import Path

import pandas as pd
import pytest

import primejump


@pytest.fixture(scope="session")
def czech_file():
    return Path(__file__).with_name("czech.csv")


@pytest.fixture(scope="session")
def czech(czech_file):
    return pd.read_csv(czech_file)


@pytest.fixture(scope="session")
def searched(czech):
    return primejump.run(czech, sampler="collapsed", seed=7)
