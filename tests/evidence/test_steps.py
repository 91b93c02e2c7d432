import time

import networkx as nx

from occam_core import score_models
from occam_core.evidence.steps import Step, run_steps
from occam_core.workers import map_in_order


def test_a_step_starts_only_once_the_values_that_it_needs_are_kept():
    kept = []
    slow = Step("slow", lambda: time.sleep(0.05) or 1, kept.append)
    needy = Step("needy", lambda: 1 in kept, kept.append, after=[slow])
    quick = Step("quick", lambda: "first", kept.append, is_quick=True)
    assert list(run_steps([slow, needy, quick])) == [slow, needy, None]
    assert kept == ["first", 1, True]


def test_the_result_is_the_same_on_one_thread_as_on_all():
    def scores(graph):
        return score_models(graph, ["club"], shuffles=5).to_dict()

    graph = nx.karate_club_graph()
    assert list(map_in_order(scores, [graph])) == [scores(graph)]
