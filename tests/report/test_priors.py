from dataclasses import replace

import pytest

from occam_core import BarabasiAlbert, Concordance, ErdosRenyi, WattsStrogatz
from occam_core.elicit.candidates import Candidate
from occam_core.elicit.ranges import Range
from occam_core.errors import InputError
from occam_core.io.examples import load_example
from occam_core.report.document import to_html
from occam_core.report.priors import PriorsQuestion

SMALL = replace(PriorsQuestion().with_size(40), draws=300, seed=4)
AWKWARD = 'it\'s <b>"mine"</b> \\'


def run(script):
    names = {}
    exec(script, names)
    return names


def test_the_script_reproduces_the_pages_numbers_and_the_fit_exactly():
    asked = replace(SMALL, candidates=(Candidate(AWKWARD, BarabasiAlbert()),))
    asked = asked.with_range(Range("degree_centralization", 0.15, 0.6, 0.8))
    found = asked.fit()
    asked = asked.with_fits(found)
    tilted = Concordance(ErdosRenyi(), ranges={"degree_entropy": (1.8, 2.4)}, strength=1)
    asked = asked.with_candidate(Candidate("tilted", tilted))
    result = asked.answer()
    report = asked.report(None, result)
    again = run(report.script)
    assert again["result"].to_dict() == result.to_dict()
    assert again["fits"].to_dict() == found.to_dict()
    assert "probability 0.8" in report.methods
    assert "differential evolution" in report.methods
    assert AWKWARD not in to_html(report)


def test_a_prior_fitted_to_a_network_stays_marked_through_later_edits():
    network = load_example("karate")
    asked = replace(SMALL, candidates=SMALL.candidates[2:]).from_network(network)
    assert asked.n_nodes == 34
    assert not asked.notes(network)
    fitted = asked.with_fits(asked.fit())
    edited = replace(fitted, ranges_from=None).with_model("BA", BarabasiAlbert(exponent=3))
    assert "BA" in fitted.fitted
    assert "BA" not in edited.fitted
    for question in (fitted, edited):
        assert "uses the data twice" in question.notes(network)[0]
        assert not question.notes(load_example("florentine"))


def test_the_fits_verdict_gives_way_once_an_unfitted_prior_joins():
    asked = replace(SMALL, candidates=SMALL.candidates[2:]).without_range("degree_centralization")
    found = asked.fit()
    fitted = asked.with_fits(found)
    joined = fitted.with_candidate(Candidate("ER", ErdosRenyi()))
    assert fitted.report(None, fitted.answer(), found).verdict == found.verdict
    assert joined.report(None, joined.answer(), found).verdict == joined.answer().verdict


def test_a_graphon_takes_its_networks_size_is_marked_and_is_rebuilt_by_the_script():
    network = load_example("karate")
    asked = SMALL.with_graphon(network)
    result = asked.answer()
    report = asked.report(network, result)
    assert asked.n_nodes == 34
    assert "Graphon. Comparing" in report.notes[0]
    assert "empirical_graphon(" in report.script
    assert run(report.script)["result"].to_dict() == result.to_dict()


def test_ranges_remember_their_size_until_they_are_stated_again():
    assert "degree entropy for 100 nodes" in SMALL.notes(None)[0]
    (left,) = SMALL.with_range(Range("degree_entropy", 1, 2)).notes(None)
    assert "stated degree centralization for 100 nodes." in left


def test_two_sizes_bring_two_mode_features_and_skip_one_mode_families():

    asked = SMALL.with_candidate(Candidate("WS", WattsStrogatz())).with_size((15, 25))
    result = asked.answer()
    assert {"nodf", "cycle4", "first_side_entropy"} <= set(asked.features)
    assert list(result.draws) == ["ER", "SBM", "BA"]
    assert "no two-mode form" in result.notes[0]
    assert run(asked.report(None, result).script)["result"].to_dict() == result.to_dict()


def test_names_are_unique_and_the_last_prior_stays():
    with pytest.raises(InputError, match="taken"):
        SMALL.with_candidate(Candidate("BA", ErdosRenyi()), "ER")
    assert SMALL.free_name("BA") == "BA 2"
    alone = SMALL.without_candidate("ER").without_candidate("SBM").without_candidate("BA")
    assert list(alone.models()) == ["BA"]
