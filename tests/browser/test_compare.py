"""The Compare page in a real browser."""

import pandas as pd
from playwright.sync_api import expect

from benchmarks.dashboard import settle, upload
from occam_core import BlockModel, compare_models, read_network, sample_graph


def test_real_networks_go_from_upload_to_a_verdict(visit, data):
    folder, page = data / "networks", visit("compare")
    upload(page, folder / "polbooks.gml")
    settle(page)
    expected = compare_models(read_network(folder / "polbooks.gml"))
    expect(page.locator(".occam-verdict")).to_have_text(expected.verdict)
    assert page.locator(".occam-chart[data-painted]").nth(1).bounding_box()["y"] < 500
    for name, shown in {
        "M_PL_010.csv": ["31 × 76 nodes", "BA (hubs) comes nearest", "Nestedness"],
        "divorce.net": ["50 × 9 nodes", "BA (hubs) comes nearest"],
        "out.moreno_crime_crime": ["829 × 551 nodes", "comes nearest"],
        "sorority_matrix_wmissingdata.csv": ["SBM (communities)", "were unobserved"],
    }.items():
        upload(page, folder / name)
        for words in shown:
            expect(page.get_by_test_id("stMain")).to_contain_text(words)


def test_a_sociologist_asks_communities_or_hubs_and_gets_a_paragraph(visit, tmp_path):
    ties = sample_graph(BlockModel(n_blocks=3, mean_degree=7, mixing=0.12), 45).edges
    sheet = pd.DataFrame(ties, columns=["Pupil", "Friend"]).map("Pupil {}".format)
    sheet.to_excel(tmp_path / "friends.xlsx", index=False)
    page = visit("compare")
    upload(page, tmp_path / "friends.xlsx")
    expect(page.locator(".occam-verdict")).to_contain_text("SBM (communities) reproduces")
    settle(page)
    page.get_by_role("button", name="Report").click()
    paragraph = page.get_by_test_id("stCode").first
    for words in (f"45 nodes and {len(ties)} edges", "SBM had the highest score", "over BA"):
        expect(paragraph).to_contain_text(words)
