import json

import pytest

from occam_core import fit_prior, weigh_ranges
from occam_core.cli import main


def printed(capsys, *arguments):
    assert main(["elicit", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_command_fits_what_the_api_fits_and_writes_a_report(capsys, tmp_path):
    report = tmp_path / "prior.html"
    options = ["--model", "BA", "--nodes", "50", "--seed", "2", "--report", str(report)]
    found = printed(capsys, "assortativity=-0.3..-0.1@0.7", *options)
    fit = fit_prior("BA", {"assortativity": (-0.3, -0.1)}, n_nodes=50, mass=0.7, seed=2)
    assert found["fits"] == [fit.to_dict()]
    assert found["model"] == fit.to_dict()["model"]
    assert "reached on fresh draws" in report.read_text(encoding="utf-8")


def test_no_fit_weighs_the_priors_as_given(capsys):
    expected = weigh_ranges({"edges": (200, 400)}).to_dict()
    assert printed(capsys, "--range", "edges=200..400", "--no-fit") == expected


@pytest.mark.parametrize(
    "arguments", [[], ["edges"], ["edges=a..b"], ["edges=2..1"], ["edges=1..2@3"], ["size=1..2"]]
)
def test_a_bad_range_exits_2_with_one_line(capsys, arguments):
    assert main(["elicit", *arguments]) == 2
    assert capsys.readouterr().err.count("\n") == 1
