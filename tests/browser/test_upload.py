"""From an awkward file to a verdict."""

import numpy as np
from playwright.sync_api import expect

from benchmarks.dashboard import settle


def test_a_correlation_matrix_is_asked_about_and_owes_nothing_to_the_file_before(visit, tmp_path):
    np.save(tmp_path / "fc.npy", np.corrcoef(np.random.default_rng(0).random((20, 30))))
    (tmp_path / "ties.csv").write_text("a,b\nb,c\nc,d\nd,a\n")
    (tmp_path / "bad.csv").write_text("a,b,1\nb,c,2\nc,d,many\nd,a,1\n")
    page = visit()
    uploader = page.locator(".st-key-occam-network-panel input[type=file]").first

    uploader.set_input_files(tmp_path / "ties.csv")
    page.get_by_role("button", name="Import summary").click()
    expect(page.get_by_text("The result has 4 nodes and 4 edges.")).to_be_visible()
    page.keyboard.press("Escape")

    uploader.set_input_files(tmp_path / "bad.csv")
    expect(page.get_by_role("alert")).to_contain_text("Line 3 holds 'many'")
    expect(page.get_by_text("ties.csv: 4 nodes")).to_be_visible()

    uploader.set_input_files(tmp_path / "fc.npy")
    expect(page.get_by_text("negative weights.")).to_be_visible()
    settle(page)
    page.get_by_role("combobox", name="Negative weights").click()
    page.get_by_role("option", name="Count them by their size").click()
    expect(page.get_by_text("This keeps 19 of 190 ties")).to_be_visible()
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("fc.npy: 20 nodes, 19 edges")).to_be_visible()
