"""Compile and load the kernels before a visitor waits for them.

Numba compiles one function at a time in a process. So the server prepares the landing page, while
on a first start a second process fills the disk cache for the other pages.
"""

import gc
import hashlib
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from occam_core.checks.fit import check_fit
from occam_core.evidence.result import Scores
from occam_core.features.describe import describe
from occam_core.io.examples import default_network, example_network
from occam_core.io.network import Network
from occam_core.io.warm_up import compile_readers
from occam_core.kernel import CACHE
from occam_core.models.graphon import Graphon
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
        helper = subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE)
    network = default_network()
    scores = _example_answers[EvidenceQuestion()] = EvidenceQuestion().answer(network)
    if helper and helper.wait() == 0:
        with suppress(OSError):
            marker.touch()
    # The first visitor's browser is loading now, and needs the cores more.
    time.sleep(_PAUSE)
    prepare_other_pages()
    check_fit(network.graph, scores)
    _resume_collections()


def _resume_collections() -> None:
    """Undo the command line's pause. What is loaded by now stays, and need not be looked at."""
    gc.collect()
    gc.freeze()
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, middle)


def prepare_other_pages() -> None:
    network = default_network()
    PriorsQuestion(draws=100).answer()
    CompareQuestion(draws=100, max_draws=100).answer(network)
    for graph in (network.graph, example_network("davis")):
        describe(graph)
    for family in MODELS.values():
        sample_graph(family())
    graphon = Graphon.from_blocks(network.graph, None)
    sample_graph(graphon, graphon.n_nodes, unobserved=[(0, 1)])
    compile_readers()


def _marker() -> Path:
    """A file whose presence says that this very code has been compiled before."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    stamps = [sys.executable, *((file, file.stat().st_mtime) for file in files)]
    return CACHE / f"warm-{hashlib.sha256(ascii(stamps).encode()).hexdigest()[:16]}"


def _end_with_the_server() -> None:
    """The pipe from the server closes however it stops, even by a signal."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    prepare_other_pages()
