"""Compile and load the kernels before a visitor waits for them.

Numba compiles one function at a time in a process. So the server prepares the landing page, while
on a first start a second process fills the disk cache for the other pages.
"""

import atexit
import gc
import hashlib
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from occam_core.checks.fit import check_fit
from occam_core.evidence.result import Scores
from occam_core.features.describe import describe
from occam_core.io.examples import default_network
from occam_core.io.network import Network
from occam_core.io.warm_up import compile_readers
from occam_core.kernel import CACHE
from occam_core.models.table import MODELS
from occam_core.predictive.simulate import sample_graph
from occam_core.progress import OnProgress
from occam_core.report.compare import CompareQuestion
from occam_core.report.evidence import EvidenceQuestion
from occam_core.report.priors import PriorsQuestion

_PAUSE = 4
_example_answers: dict[EvidenceQuestion, Scores] = {}


def evidence_for(network: Network, asked: EvidenceQuestion, progress: OnProgress) -> Scores:
    """The answer. Every visit opens on the same one, which the warm-up has worked out."""
    if network is default_network() and asked in _example_answers:
        return _example_answers[asked]
    return asked.answer(network, progress)


def warm_up() -> None:
    marker, helper = _marker(), None
    if not marker.exists():
        # -P keeps the folder that Occam was started in off the helper's import path.
        helper = subprocess.Popen([sys.executable, "-P", "-m", __name__])
        atexit.register(helper.kill)
    network = default_network()
    scores = _example_answers[EvidenceQuestion()] = EvidenceQuestion().answer(network)
    if helper and helper.wait() == 0:
        with suppress(OSError):
            marker.touch()
    # The first visitor's browser is loading now, and needs the cores more.
    time.sleep(_PAUSE)
    _other_pages()
    check_fit(network.graph, scores)
    _resume_collections()


def _resume_collections() -> None:
    """Undo the command line's pause. What is loaded by now stays, and need not be looked at."""
    gc.collect()
    gc.freeze()
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, middle)


def _other_pages() -> None:
    network = default_network()
    PriorsQuestion(draws=100).answer()
    CompareQuestion(draws=100, max_draws=100).answer(network)
    describe(network.graph)
    for family in MODELS.values():
        sample_graph(family())
    compile_readers()


def _marker() -> Path:
    """A file whose presence says that this very code has been compiled before."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    stamps = [sys.executable, *((file, file.stat().st_mtime) for file in files)]
    return CACHE / f"warm-{hashlib.sha256(ascii(stamps).encode()).hexdigest()[:16]}"


if __name__ == "__main__":
    _other_pages()
