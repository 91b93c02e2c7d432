import json

import pandas as pd
import pytest

from occam_core import example_network, prior_from_neighbours, score_models
from occam_core.cli import main

QUICK = ["evidence", "karate", "--families", "er,planted"]


def as_json(capsys, *arguments):
    assert main([*arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_json_holds_what_the_api_gives(capsys):
    printed = as_json(capsys, *QUICK, "--groups", "club", "--prior", "2", "5", "--seed", "3")
    expected = score_models(
        example_network("karate"), "club", ["er", "planted"], None, (2, 5), seed=3
    )
    assert printed.items() >= expected.to_dict().items()
    assert printed["best"] == "planted (club)"


def test_groups_are_tested_only_on_request_and_suggested_when_unnamed(capsys):
    assert as_json(capsys, *QUICK)["groupings"] == []
    assert [row["groups"] for row in as_json(capsys, *QUICK, "--groups")["groupings"]] == ["club"]


def test_the_prior_can_be_given_in_neighbours(capsys):
    printed = as_json(capsys, *QUICK, "--neighbours", "4", "8")
    assert tuple(printed["prior"]) == prior_from_neighbours(example_network("karate"), 4, 8)


def test_checks_and_files_are_added_on_request(capsys, tmp_path):
    report, blocks = tmp_path / "report.html", tmp_path / "blocks.csv"
    checks = ["--fit", "--robustness", "--criteria"]
    files = ["--report", str(report), "--memberships", str(blocks)]
    printed = as_json(capsys, *QUICK, "--groups", *checks, *files)
    assert printed["fit"]["fits"] is False
    assert printed["robustness"]["winner"] == "Grouping by club"
    assert printed["criteria"]
    assert "Robustness of the verdict" in report.read_text(encoding="utf-8")
    members = pd.read_csv(blocks)
    assert len(members) == 34
    assert (members["Block"] == members["club"]).all()


def test_the_text_leads_with_the_verdict_and_says_what_was_discarded(capsys):
    assert main([*QUICK, "--groups", "--fit", "--robustness", "--criteria"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("The best explanation is grouping by club")
    for words in ("Weights were ignored", "fits badly", "Prior's strength", "Kashyap"):
        assert words in printed


@pytest.mark.parametrize(
    "bad", [["--groups", "clubs"], ["--prior", "0", "1"], ["--n-blocks", "99"], ["--paper"]]
)
def test_bad_options_get_one_line_and_status_two(capsys, bad):
    assert main([*QUICK, *bad]) == 2
    assert capsys.readouterr().err.count("\n") == 1
