import re

import numpy as np
import pandas as pd
import pytest

import primejump


def test_cells_cases_arrays_and_files_are_one_table(czech, czech_file):
    def evidence(data, model="smoke*phys + mental*phys"):
        return primejump.score(data, [model]).models["log_evidence"][0]

    cases = czech.loc[czech.index.repeat(czech["count"])].drop(columns="count")
    array = np.zeros((2,) * 6)
    array[tuple(czech[cases.columns].to_numpy().T)] = czech["count"]
    forms = [
        czech_file,
        cases,
        cases.value_counts(),
        cases.to_records(index=False),
        cases.to_dict("list"),
        primejump.from_counts(array, list(cases.columns)),
        *(cases.astype(kind) for kind in (bool, str, float, "category", "Int8", "Float64")),
    ]
    expected = pytest.approx(evidence(czech), rel=1e-12)
    for form in forms:
        assert evidence(form) == expected
    assert evidence(cases.to_numpy(), [["V1", "V3"], ["V2", "V3"]]) == expected


def test_categories_and_missing_values_are_respected():
    frame = pd.DataFrame(
        {
            "a": pd.Categorical(["y", "x", None, "x", "y"], ["z", "y", "x"]),
            "b": ["NA", "u", "u", None, "u"],
            "c": pd.array([2, 10, 2, 10, pd.NA]),
        }
    )
    variables = primejump.inspect(frame, count="").data["variables"]
    assert variables["levels"].tolist() == [["z", "y", "x"], ["NA", "u"], ["2", "10"]]
    assert variables["missing"].tolist() == [1, 1, 1]
    assert primejump.inspect(frame, count="", missing="drop").data["n"] == 2


def test_settings_take_python_forms(czech):
    result = primejump.run(
        czech,
        variables=czech.columns[:3],
        forbid=[("mental", "phys")],
        prior={"models": {"inclusion_probability": np.float64(0.25)}},
        verify=False,
        **{"output.models": 2},
    )
    assert result.edges["probability"].iloc[-1] == 0
    assert result.edges["prior"].iloc[0] == pytest.approx(0.25)
    assert len(result.models) == 2


def test_odd_names_stay_as_they_are(czech):
    names = ['a "b"', "é,[x]\\", "$^$"]
    odd = czech.iloc[:, [0, 1, 2, 6]].set_axis([*names, "count"], axis=1)
    result = primejump.run(odd)
    assert list(result.to_networkx()) == names
    assert primejump.fit(odd, [names[:2]]).model["generators"][0] == names[:2]
    assert result.predict(odd[names[:2]], names[2]).iloc[0, :2].sum() == pytest.approx(1)
    result.plot().figure.canvas.draw()


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda data: primejump.run(data, spaec="graphical"), "Did you mean 'space'?"),
        (lambda data: primejump.run(data, space="x"), "search.space: 'x' is not a choice"),
        (lambda data: primejump.fit(data, "smok*phys"), "Did you mean 'smoke'?"),
        (lambda data: primejump.run(data.assign(count=-1)), "bad counts"),
        (lambda data: primejump.run(data[:0]), "no rows"),
        (lambda data: primejump.run(data.assign(x=[[1]] * 64)), "column 'x'"),
        (lambda _: primejump.run(np.ones((2, 2, 2))), "from_counts"),
        (lambda _: primejump.run("no such file.csv"), "no such file.csv"),
    ],
)
def test_bad_input_raises_the_engine_message(czech, action, message):
    with pytest.raises(primejump.InputError, match=re.escape(message)):
        action(czech)
