import json

from occam_core import compare_models, example_network
from occam_core.cli import main


def test_a_comparison_on_a_cluster_gives_the_numbers_of_threads(cluster, capsys):
    options = ["--features", "max_degree", "degree_entropy", "--draws", "100", "--max-draws", "200"]
    assert main(["compare", "karate", *options, "--scheduler", cluster.address, "--json"]) == 0
    expected = compare_models(
        example_network("karate"), None, options[1:3], draws=100, max_draws=200
    )
    assert json.loads(capsys.readouterr().out) == expected.to_dict()
