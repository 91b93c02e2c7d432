import re

import pytest

from benchmarks.dashboard import settle, upload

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

# What the verdict must say of each file, and the shape of its matrix.
SPECIAL_FILES = {
    "M_PL_010.csv": ("across the two sides (31 × 76", [31, 76]),
    "divorce.net": ("across the two sides (50 × 9", [50, 9]),
    "out.moreno_crime_crime": ("across the two sides (829 × 551", [829, 551]),
    "sorority_matrix_wmissingdata.csv": ("903 of the 2,556 pairs (35.3%) were not", [72, 72]),
}


def test_an_uploaded_connectome_gets_its_known_evidences(visit, data):
    page = visit()
    upload(page, data / "connectomes" / "scan1.graphml")
    settle(page)
    assert "764 nodes, 15,679 edges" in page.get_by_test_id("stMain").inner_text()
    assert "hidden blocks" in page.locator(".occam-verdict").inner_text()
    for explanation in page.locator(".occam-ladder summary").all():
        explanation.click()
    for model, expected in SCAN_1.items():
        shown = page.locator(f'[data-model="{model}"]').inner_text()
        value = re.search(r"-[\d,]+\.\d\d", shown)[0].replace(",", "")
        assert float(value) == pytest.approx(expected, abs=0.05), model
    assert page.locator(".occam-chart[data-painted]").count() >= 2


def test_two_mode_and_incomplete_files_get_a_sensible_verdict(visit, data):
    page = visit()
    page.get_by_role("tab", name="Blocks").click()
    for name, (caveat, shape) in SPECIAL_FILES.items():
        upload(page, data / "networks" / name)
        settle(page)
        assert caveat in page.get_by_test_id("stMain").inner_text()
        assert re.search(
            "hidden blocks|uneven degrees", page.locator(".occam-verdict").inner_text()
        )
        matrix = page.locator(".occam-plot").first
        assert matrix.evaluate("p => [p.layout.yaxis.range[0], p.layout.xaxis.range[1]]") == shape
    assert "Not observed" in matrix.text_content()
