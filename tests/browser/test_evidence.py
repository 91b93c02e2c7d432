import re

import pytest

# Log evidences of the first connectome, computed independently: rank-1 blocks, then free blocks.
SCAN_1 = {
    "er": -61079.84,
    "rank1_sbm (hemisphere)": -61085.34,
    "sbm (hemisphere)": -58242.77,
    "rank1_sbm (tissue)": -56349.90,
    "sbm (tissue)": -56247.61,
    "rank1_sbm (Y)": -56352.12,
    "sbm (Y)": -53032.33,
}


def upload(page, path, settle):
    from playwright.sync_api import expect

    page.locator("input[type=file]").first.set_input_files(path)
    expect(page.get_by_test_id("stMain")).to_contain_text(f"{path.name}:")
    settle(page)


def test_an_uploaded_connectome_gets_its_known_evidences(visit, settle, data):
    page = visit()
    upload(page, data / "connectomes" / "scan1.graphml", settle)
    assert "764 nodes, 15,679 edges" in page.get_by_test_id("stMain").inner_text()
    assert "hidden blocks" in page.locator(".occam-verdict").inner_text()
    for explanation in page.locator(".occam-ladder summary").all():
        explanation.click()
    for model, expected in SCAN_1.items():
        shown = page.locator(f'[data-model="{model}"]').inner_text()
        value = re.search(r"-[\d,]+\.\d\d", shown)[0].replace(",", "")
        assert float(value) == pytest.approx(expected, abs=0.05), model
    assert page.locator(".occam-chart[data-painted]").count() >= 2
