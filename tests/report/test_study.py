import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from occam_core import (
    BarabasiAlbert,
    ErdosRenyi,
    Graph,
    InputError,
    Study,
    import_network,
    open_study,
    save_study,
)
from occam_core.cli import main
from occam_core.elicit.candidates import Candidate
from occam_core.elicit.ranges import Range
from occam_core.io.examples import load_example
from occam_core.io.network import Network
from occam_core.report.compare import CompareQuestion, TypedNetwork
from occam_core.report.evidence import EvidenceQuestion
from occam_core.report.priors import PriorsQuestion
from occam_core.report.study import study_bytes

EDGES = "source,target,weight\nZoë,b,3\nb,c,2\nc,Zoë,1\nc,d,5\nd,e,4\ne,e,1\n"
NODES = "id,team,age\nZoë,x,30\nb,x,\nc,y,41.5\nd,,7\ne,y,9\nf,y,2\n"


def small_study():
    """The study that `formats/version-1.json` holds."""
    candidates = (
        Candidate("sparse", ErdosRenyi(density=stats.beta(2, 18))),
        Candidate("hubs", BarabasiAlbert(mean_degree=stats.uniform(2, 2), exponent=3), "abc"),
    )
    return Study(
        import_network(("ties.csv", EDGES.encode()), ("people.csv", NODES.encode()), threshold=1.5),
        EvidenceQuestion(groups=("team",), families=("er", "sbm"), prior=(2.0, 5.0), seed=1),
        PriorsQuestion(
            30, candidates, ("degree_entropy",), (Range("degree_entropy", 1.0, 1.5, 0.8),), 200, 2
        ),
        CompareQuestion(
            families=("ER",),
            candidates=candidates[1:],
            features=("degree_entropy", "max_degree"),
            draws=100,
            max_draws=100,
            seed=3,
            weights=(("max_degree", 2.0),),
            loss="absolute",
            prior_probabilities=(("ER", 3.0),),
        ),
    )


def reopened(study):
    return open_study(("study.json", study_bytes(study)))


def assert_same(first, second):
    assert (first.evidence, first.priors, first.compare) == (
        second.evidence,
        second.priors,
        second.compare,
    )
    assert first.network.name == second.network.name


def test_a_study_reopens_whole():
    study = small_study()
    again = reopened(study)
    assert_same(again, study)
    assert again.network.graph.digest == study.network.graph.digest
    assert again.network.unthresholded.digest == study.network.unthresholded.digest
    assert again.network.summary == study.network.summary


def test_a_file_of_format_1_opens():
    study = open_study(Path(__file__).parent / "formats" / "version-1.json")
    assert_same(study, small_study())
    graph = study.network.graph.to_networkx()
    assert sorted(graph.edges) == [("Zoë", "b"), ("b", "c"), ("c", "d"), ("d", "e")]
    assert graph.nodes["c"] == {"team": "y", "age": 41.5}
    assert study.network.unthresholded.weights.tolist() == [3, 1, 2, 5, 4]


@given(st.data())
def test_any_graph_keeps_its_digest(data):
    column = st.sampled_from([st.floats(), st.integers(0, 9), st.booleans()])
    pairs = st.lists(st.tuples(st.integers(0, 1), st.integers(2, 3)))
    words = data.draw(st.lists(st.none() | st.text(), min_size=4, max_size=4))
    graph = Graph.from_edges(
        4,
        data.draw(pairs),
        names=data.draw(st.lists(st.text(), min_size=4, max_size=4, unique=True)),
        attributes={
            "number": data.draw(st.lists(data.draw(column), min_size=4, max_size=4)),
            "word": np.array(words, object),
        },
        sides=data.draw(st.sampled_from([None, [0, 0, 1, 1]])),
        unobserved=data.draw(pairs),
    )
    assert reopened(Study(Network(graph, "g", (), ""))).network.graph.digest == graph.digest


def test_typed_values_two_sizes_and_an_example_reopen():
    typed = TypedNetwork((20, 30), None, (("cycle4", 3.0, float("inf")),))
    study = Study(
        load_example("planted", strength=0.3),
        priors=PriorsQuestion(n_nodes=(20, 30)),
        compare=CompareQuestion(typed=typed),
    )
    assert_same(reopened(study), study)
    assert reopened(study).network.source == study.network.source


def test_a_file_cannot_put_code_in_a_script():
    study = small_study()
    study = replace(
        study, network=replace(study.network, source="example_network('karate'); evil()")
    )
    assert reopened(study).network.source == "open_study('study.json').network.graph"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"version":1', b'"version":2', "newer Occam"),
        (b'"format":"occam-study"', b'"format":"other"', "not a study file"),
        (b'"edges":[[0,1]', b'"edges":[[0,99]', "damaged"),
        (b'"weights":[3.0,', b'"weights":[', "damaged"),
        (b'"seed":1', b'"seed":"one"', "damaged"),
        (b'"seed":1', b'"sead":1', "sead"),
        (b'"family":"BA"', b'"family":"XY"', "XY"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_with_the_cause(old, new, cause):
    content = study_bytes(small_study())
    assert old in content
    with pytest.raises(InputError, match=cause):
        open_study(("study.json", content.replace(old, new)))


@given(st.integers(0, 1000))
def test_a_file_cut_short_is_refused(length):
    with pytest.raises(InputError, match="damaged"):
        open_study(("study.json", study_bytes(small_study())[:length]))


def test_run_recomputes_every_page(tmp_path, capsys):
    study, report = small_study(), tmp_path / "report.html"
    save_study(study, tmp_path / "study.json")
    assert main(["run", str(tmp_path / "study.json"), "--json", "--report", str(report)]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == {
        page: study.answer(page).to_dict() for page in ("evidence", "priors", "compare")
    }
    assert "open_study(" in report.read_text(encoding="utf-8")
