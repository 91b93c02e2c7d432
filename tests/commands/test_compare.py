import json

import pytest

from occam_core import BarabasiAlbert, ErdosRenyi, compare_models, example_network
from occam_core.cli import main


def run(capsys, *arguments):
    assert main(["compare", *arguments, "--draws", "100", "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_command_prints_what_the_function_returns(capsys):
    assert run(capsys, "karate") == compare_models(example_network("karate"), draws=100).to_dict()


def test_every_option_reaches_the_function(capsys):
    printed = run(
        capsys,
        *["karate", "--models", "ER", "hubs=BA(exponent=2.5)", "--match-edges"],
        *[
            "--features",
            "triangles",
            "max_degree",
            "--weights",
            "triangles=3",
            "--loss",
            "absolute",
        ],
        *["--prior-probabilities", "ER=4", "--seed", "2", "--max-draws", "200"],
    )
    expected = compare_models(
        example_network("karate"),
        {"ER": ErdosRenyi(), "hubs": BarabasiAlbert(exponent=2.5)},
        ["triangles", "max_degree"],
        *([3, 1], "absolute", [4, 1], True, 100, 2),
        max_draws=200,
    )
    assert printed == expected.to_dict()


@pytest.mark.parametrize("mistake", ["--weights n_blocks", "--loss hinge", "--models XY"])
def test_a_mistake_is_one_line_and_exit_status_two(capsys, mistake):
    assert main(["compare", "karate", *mistake.split()]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
