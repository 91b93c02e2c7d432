import subprocess
import sys

import pytest

from occam_core.cli import COMMANDS, main


def test_help_imports_nothing_slow():
    script = (
        "import sys, contextlib; from occam_core.cli import main\n"
        "with contextlib.suppress(SystemExit): main(['--help'])\n"
        "print({'numpy', 'streamlit'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert all(name in printed for name in COMMANDS)
    assert printed.endswith("set()\n")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_offers_json(name, capsys):
    with pytest.raises(SystemExit):
        main([name, "--help"])
    assert "--json" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("evidense karate", "evidense"),
        ("evidence absent.csv", "absent.csv"),
        ("evidence karate --seed x", "--seed"),
        ("reproduce figure-1", "ie-recovery"),
        ("reproduce ie-bound --report absent/report.html", "absent/report.html"),
        ("cohort absent --groups x --method compare", "--method evidence"),
        ("run absent.json", "absent.json"),
    ],
)
def test_bad_input_exits_2_with_one_line_that_names_it(line, cause, capsys):
    assert main(line.split()) == 2
    printed = capsys.readouterr()
    (message,) = printed.err.splitlines()
    assert cause in message
    assert not printed.out
