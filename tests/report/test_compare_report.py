import pytest
from scipy import stats

from occam_core import BarabasiAlbert, Concordance, ErdosRenyi
from occam_core.elicit.candidates import Candidate
from occam_core.io.examples import load_example
from occam_core.report.compare import CompareQuestion, TypedNetwork
from occam_core.report.document import to_html

NAME = "it's <b>mine</b>\n"
OWN = Candidate(NAME, ErdosRenyi(density=stats.beta(2, 12)), load_example("karate").graph.digest)
QUESTIONS = {
    "chosen": CompareQuestion(
        families=("BA", "Graphon"),
        candidates=(OWN,),
        features=("triangles", "max_degree"),
        draws=100,
        max_draws=200,
        seed=3,
        weights=(("triangles", 2.5),),
        loss="intrinsic",
        prior_probabilities=(("BA", 0.3),),
    ),
    "typed": CompareQuestion(
        features=("transitivity", "max_degree"),
        typed=TypedNetwork(50, None, (("transitivity", 0.1, 0.3), ("max_degree", 9, 9))),
        draws=100,
        max_draws=100,
    ),
    "tilted": CompareQuestion(
        families=("ER",),
        candidates=(Candidate("Tilted", Concordance(BarabasiAlbert(), {"max_degree": (10, 20)})),),
        features=("max_degree",),
        draws=50,
        max_draws=50,
    ),
    "alone": CompareQuestion(families=("ER",), features=("edges",), draws=50),
}


@pytest.mark.parametrize("question", QUESTIONS.values(), ids=QUESTIONS)
def test_the_script_reproduces_every_number(question):
    network = load_example("karate")
    assert question.budget(network.graph).draws == question.draws
    comparison, variables = question.answer(network), {}
    exec(question.report(network, comparison).script, variables)
    assert variables["comparison"].to_dict() == comparison.to_dict()


def test_the_report_states_the_design_and_keeps_names_as_text():
    question, network = QUESTIONS["chosen"], load_example("karate")
    comparison = question.answer(network)
    report = question.report(network, comparison)
    for words in (
        "34 nodes and 78 edges",
        "triangles (45)",
        "seed 3",
        "intrinsic",
        "Robert et al.",
    ):
        assert words in report.methods
    assert comparison.evidence.simulation.fitted == ("Graphon", NAME)
    assert report.methods.count("fitted to this same network") == 2
    assert "<b>mine" not in to_html(report)


def test_a_family_yields_its_name_to_a_prior_of_the_users():
    question = CompareQuestion(candidates=(Candidate("ER", ErdosRenyi(mean_degree=4)),))
    assert question.model_names() == ["Default ER", "SBM", "BA", "ER"]
    assert not question.matches_edges()
