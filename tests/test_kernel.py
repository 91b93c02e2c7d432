"""Each test starts Python afresh on a small package of its own, as a user's next run would."""

import os
import subprocess
import sys

import pytest

from occam_core.kernel import inner

INNER = """
from occam_core.kernel import {decorator} as compiled

@compiled
def inner():
    return {answer}
"""
CALLER = """
from occam_core.kernel import kernel
from {1} import {1}

@kernel
def {0}():
    return {1}()
"""
PROGRAM = "from outer import outer; print(outer(), sum(outer.stats.cache_hits.values()))"


@pytest.fixture
def install(tmp_path):
    """`outer` calls `middle`, which calls `inner`: three files."""
    folder = tmp_path / "install"
    folder.mkdir()
    (folder / "inner.py").write_text(INNER.format(answer=1, decorator="kernel"))
    (folder / "middle.py").write_text(CALLER.format("middle", "inner"))
    (folder / "outer.py").write_text(CALLER.format("outer", "middle"))
    return folder


def run(install):
    """The answer, and whether it came from the cache."""
    home = str(install.parent / "home")
    settings = {"HOME": home, "XDG_CACHE_HOME": home, "NUMBA_CACHE_DIR": ""}
    output = subprocess.check_output(
        [sys.executable, "-B", "-c", PROGRAM], cwd=install, env=os.environ | settings, text=True
    )
    answer, hits = map(int, output.split())
    return answer, hits > 0


@pytest.mark.parametrize("decorator", ["kernel", "inner", "borrowing"])
def test_a_change_two_files_down_is_noticed(install, decorator):
    (install / "inner.py").write_text(INNER.format(answer=1, decorator=decorator))
    assert run(install) == (1, False)
    (install / "inner.py").write_text(INNER.format(answer=2, decorator=decorator))
    assert [run(install), run(install)] == [(2, False), (2, True)]


def test_python_is_refused_an_inner_kernel():
    with pytest.raises(TypeError, match="not callable"):
        inner(run)()


def test_a_read_only_install_is_cached_and_nothing_is_written_into_it(install):
    files = set(install.iterdir())
    install.chmod(0o555)
    try:
        assert [run(install), run(install)] == [(1, False), (1, True)]
        # Root may write anywhere, so permissions alone would prove nothing.
        assert set(install.iterdir()) == files
    finally:
        install.chmod(0o755)


def test_a_user_with_no_home_to_write_to_compiles_for_one_run(install, monkeypatch):
    # A file in the way stops even root.
    (install.parent / "home").touch()
    (install / "__pycache__").touch()
    (temporary := install.parent / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    assert run(install) == (1, False)
    assert not any(temporary.iterdir())
