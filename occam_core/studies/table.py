"""The studies. Adding one is a function of a `Run`, and an entry here."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass

from occam_core.errors import look_up, whole_number
from occam_core.progress import OnProgress, ignore
from occam_core.studies.er_and_ie import er_versus_ie, ie_bound
from occam_core.studies.hubs_or_blocks import hubs_or_blocks
from occam_core.studies.plugged_labels import plugged_labels
from occam_core.studies.result import Reproduction, Run
from occam_core.studies.three_models import er_recovery, ie_recovery, sbm_recovery


@dataclass(frozen=True)
class Experiment:
    question: str
    source: str
    run: Callable[[Run], Reproduction]


_FIRST = "Wang, Pisano and Priebe"

STUDIES = {
    "sbm-recovery": Experiment("Are real blocks found?", f"{_FIRST}, Figures 5 to 8", sbm_recovery),
    "er-recovery": Experiment("Is a plain graph left plain?", f"{_FIRST}, Figure 4", er_recovery),
    "er-versus-ie": Experiment("When does the razor slip?", f"{_FIRST}, Figure 2", er_versus_ie),
    "ie-bound": Experiment("What does theory guarantee?", f"{_FIRST}, Figure 3", ie_bound),
    "ie-recovery": Experiment("Can the richest model win?", f"{_FIRST}, Figure 9", ie_recovery),
    "hubs-or-blocks": Experiment(
        "Do features tell hubs from blocks?", "The paper on features, §4", hubs_or_blocks
    ),
    "plugged-labels": Experiment("Can noise pass for blocks?", "Our own study", plugged_labels),
}


def reproduce(
    name: str,
    *,
    quick: bool = False,
    seed: int = 0,
    executor: Executor | None = None,
    progress: OnProgress = ignore,
) -> Reproduction:
    """Rerun one of `STUDIES`, at the paper's size or, if `quick`, at one that takes a moment.

    The same seed gives the same numbers on any executor.
    """
    experiment = look_up(STUDIES, name, "study")
    return experiment.run(Run(quick, whole_number(seed, "seed", 0, 2**62), executor, progress))
