import html

import pytest

import primejump


def test_networkx(searched):
    degrees = dict(searched.to_networkx().degree)
    assert degrees == {"smoke": 2, "mental": 2, "phys": 2, "systol": 1, "protein": 3, "family": 0}


def test_arviz(searched, czech):
    edges = searched.to_arviz().posterior["edge"]
    assert (edges.sizes["chain"], edges.sizes["edge_term"]) == (4, 15)
    means = edges.mean(["chain", "draw"]).to_numpy()
    assert means == pytest.approx(searched.edges["probability"].to_numpy(), abs=0.05)
    fit = primejump.fit(czech, "smoke*phys")
    theta = fit.to_arviz().posterior["theta"].mean(["chain", "draw"]).to_series()
    assert theta.to_dict() == pytest.approx(fit.coef().to_dict(), abs=0.02)


@pytest.mark.parametrize("kind", ["graph", "inclusion", "models", "effects", "trace"])
def test_plots(searched, kind):
    ax = searched.plot(kind)
    ax.figure.canvas.draw()
    assert ax.has_data()


def test_the_notebook_view_is_the_report(searched):
    assert searched.to_html().lower().startswith("<!doctype html")
    assert searched.to_html() in html.unescape(searched._repr_html_())
