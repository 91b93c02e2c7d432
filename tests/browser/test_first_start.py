"""The very first start, from a read-only install."""

from playwright.sync_api import expect

from benchmarks.dashboard import PAINTED, dashboard, new_page


def test_it_compiles_into_the_users_cache_behind_a_message_and_a_first_chart(
    browser, installed, tmp_path
):
    files = set(installed.rglob("*"))
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    program = installed / "bin" / "occam"
    with dashboard(program, PYTHONPATH=str(installed), **home) as (address, _):
        page = new_page(browser)
        page.goto(address)
        page.wait_for_selector(PAINTED)
        expect(page.get_by_text("Compiling, on first use only")).to_be_visible()
        page.close()
    assert any(tmp_path.rglob("*.nbc"))
    # Root may write anywhere, so permissions alone would prove nothing.
    assert set(installed.rglob("*")) == files
