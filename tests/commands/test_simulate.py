import json

import pytest
from scipy import stats

from occam_core import BarabasiAlbert, BlockModel, ErdosRenyi, InputError, Prior, prior_predictive
from occam_core.cli import main
from occam_core.commands.model_option import parse_model, parse_models


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("ER", ErdosRenyi()),
        ("ER(density=stats.beta(2, b=18))", ErdosRenyi(density=stats.beta(2, 18))),
        ("BA(mean_degree=4..8.5, exponent=3)", BarabasiAlbert(Prior.log_uniform(4, 8.5), 3)),
        (
            "SBM(n_blocks=2..5, mixing=0..0.3)",
            BlockModel(stats.randint(2, 6), mixing=stats.uniform(0, 0.3)),
        ),
        ("SBM(matrix=[[0.5, 0.1], [0.1, 0.3]])", BlockModel(matrix=[[0.5, 0.1], [0.1, 0.3]])),
    ],
)
def test_a_model_is_read_from_its_short_form_and_from_its_repr(text, model):
    assert parse_model(text) == model
    assert parse_model(repr(model)) == model


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("EER", "Did you mean 'ER'"),
        ("ER(degree=3)", "mean_degree"),
        ("ER(3)", "Cannot read"),
        ("ER(mean_degree=", "Cannot read"),
        ("ER(mean_degree=8..4)", "lower end"),
        ("ER(mean_degree=print(1))", "no prior called"),
        ("ER(mean_degree=stats.nope(1))", "no distribution"),
        ("absent.json", "Cannot read a model from"),
    ],
)
def test_an_unreadable_model_names_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        parse_model(text)


def test_models_are_named_or_name_themselves():
    models = parse_models(["sparse=ER(mean_degree=2)", "BA(exponent=3)"])
    assert models == {"sparse": ErdosRenyi(2), "BA(exponent=3)": BarabasiAlbert(exponent=3)}
    with pytest.raises(InputError, match="Two models"):
        parse_models(["ER", "ER"])


def test_the_command_prints_what_the_function_returns_and_reads_it_back(capsys, tmp_path):
    arguments = ["--n-nodes", "20x30", "--n-edges", "90", "--draws", "50", "--seed", "4", "--json"]
    arguments += ["--features", "max_degree", "edges"]
    assert main(["simulate", "--model", "BA(exponent=2.5..3)", *arguments]) == 0
    printed = capsys.readouterr().out
    model = BarabasiAlbert(exponent=Prior.uniform(2.5, 3))
    expected = prior_predictive(model, (20, 30), 90, ["max_degree", "edges"], 50, 4)
    assert json.loads(printed) == expected.to_dict()
    (tmp_path / "run.json").write_text(printed)
    assert parse_model(str(tmp_path / "run.json")) == model


def test_bad_input_exits_with_one_line(capsys):
    assert main(["simulate", "--n-nodes", "many"]) == 2
    assert capsys.readouterr().err.count("\n") == 1
