import importlib.metadata
import os
import pickle
import signal
import subprocess
import threading

import numpy as np
import pandas as pd
import pytest

import primejump

ENDLESS = {"sampler": "collapsed", "steps": 10**12}


@pytest.mark.skipif("PRIMEJUMP_PROGRAM" not in os.environ, reason="PRIMEJUMP_PROGRAM is not set")
def test_a_search_gives_the_command_line_result(searched, czech_file, tmp_path):
    settings = ["--set", "search.sampler=collapsed", "--set", "search.seed=7"]
    command = [os.environ["PRIMEJUMP_PROGRAM"], "run", czech_file, *settings, "--out", tmp_path]
    subprocess.run(command, check=True, capture_output=True)

    def saved(name):
        return pd.read_csv(tmp_path / f"{name}.csv", float_precision="round_trip")

    for name, column in [
        ("models", "model"),
        ("models", "probability"),
        ("edges", "probability"),
        ("parameters", "mean"),
    ]:
        assert getattr(searched, name)[column].tolist() == saved(name)[column].tolist()
    pd.testing.assert_frame_equal(searched.draws, saved("draws"), check_exact=True)


def test_the_versions_agree(searched):
    assert primejump.__version__ == searched.version == importlib.metadata.version("primejump")


def test_fit_and_predictions_have_closed_forms():
    counts = np.array([[30, 10, 5], [4, 20, 31]])
    table = primejump.from_counts(counts, {"a": ["no", "yes"], "b": ["z", "y", "x"]})
    expected = np.outer(counts.sum(1), counts.sum(0)) / counts.sum()
    deviance = 2 * np.sum(counts * np.log(counts / expected))
    assert primejump.fit(table, "a + b").fit["deviance"] == pytest.approx(deviance)

    rows = pd.DataFrame({"a": ["no", "yes"]}, index=[7, 3])
    predicted = primejump.fit(table, "a*b").predict(rows, "b")
    posterior = counts + 1 / 6
    np.testing.assert_allclose(predicted.iloc[:, :3], posterior / posterior.sum(1, keepdims=True))
    assert predicted["predicted"].to_dict() == {7: "z", 3: "x"}


def test_a_result_outlives_its_data_and_a_pickle(czech):
    frame = czech.astype(float)
    result = primejump.run(frame, space="decomposable")
    frame.iloc[:, :] = 0
    predicted = pickle.loads(pickle.dumps(result)).predict(czech)
    assert predicted["probability"].sum() == pytest.approx(1)
    assert predicted.attrs["log_score"]["cases"] == 1841


def test_a_search_with_missing_values_predicts(czech):
    complete = czech[["smoke", "mental", "phys", "count"]]
    gappy = pd.concat([complete, complete.head(8).assign(smoke=np.nan)])
    with_gaps, without = (
        primejump.run(data).predict(complete, "smoke")["P(smoke=1)"] for data in (gappy, complete)
    )
    np.testing.assert_allclose(with_gaps, without, atol=0.02)


def test_conditional_structures_and_the_prior_are_reachable(czech):
    found = primejump.conditional(czech, sets=[["family"]])
    assert sum(stratum["n"] for stratum in found.conditioning_sets["strata"][0]) == 1841
    assert primejump.prior(czech, "smoke*phys", alpha=16).prior["alpha"] == 16


def test_other_threads_run_during_a_search_and_can_stop_it(czech):
    started, finished = threading.Event(), threading.Event()

    def progress(_):
        started.set()
        return not finished.is_set()

    threading.Thread(target=lambda: (started.wait(), finished.set()), daemon=True).start()
    with pytest.warns(primejump.PrimejumpWarning):
        assert primejump.run(czech, progress=progress, **ENDLESS).stop_reason == "interrupted"


def test_ctrl_c_stops_a_search(czech):
    # A shell starts its background jobs with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        primejump.run(czech, **ENDLESS)


def test_an_error_in_a_progress_function_stops_a_search(czech):
    with pytest.raises(ZeroDivisionError):
        primejump.run(czech, progress=lambda _: 1 / 0, **ENDLESS)
