"""What a start leaves for the next one, and for the first visitor."""

import subprocess
import sys

from occam_core.io.examples import default_network, load_example
from occam_core.progress import ignore
from occam_core.report.evidence import EvidenceQuestion
from occam_core.ui import warm_up

START = """
from numba.core import event
from occam_core.ui.warm_up import prepare_other_pages

with event.install_recorder("numba:compile") as compiled:
    prepare_other_pages()
print(sorted({each.data["dispatcher"].__name__ for _, each in compiled.buffer}))
"""


def python(program):
    return subprocess.check_output([sys.executable, "-c", program], text=True).strip()


def test_a_second_start_compiles_nothing():
    python(START)
    assert python(START) == "[]"


def test_the_helper_stops_unfinished_when_its_server_is_gone():
    command = [sys.executable, "-m", warm_up.__name__]
    helper = subprocess.run(command, input=b"", capture_output=True)
    assert (helper.returncode, helper.stderr) == (1, b"")


def test_the_server_can_listen_before_the_slow_libraries_load():
    assert python("import app, sys; print({'numba', 'pandas'} & set(sys.modules))") == "set()"


def test_only_the_opening_question_about_the_opening_network_is_answered_beforehand(monkeypatch):
    asked = EvidenceQuestion(families=("er",))
    monkeypatch.setitem(warm_up._example_answers, asked, "prepared")
    assert warm_up.evidence_for(default_network(), asked, ignore) == "prepared"
    assert warm_up.evidence_for(load_example("hubs"), asked, ignore).n_nodes == 100
    other = EvidenceQuestion(families=("ie",))
    assert warm_up.evidence_for(default_network(), other, ignore).n_nodes == 34
