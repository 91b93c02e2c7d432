"""The Compare page in a real browser."""

from playwright.sync_api import expect

from occam_core import compare_models, read_network


def upload(page, path):
    page.get_by_test_id("stSidebar").locator("input[type=file]").first.set_input_files(path)
    expect(page.get_by_test_id("stMain")).to_contain_text(path.name)


def test_political_books_get_the_librarys_decision(visit, settle, data):
    path = data / "networks" / "polbooks.gml"
    page = visit("compare")
    upload(page, path)
    settle(page)
    expected = compare_models(read_network(path))
    assert expected.none_fits
    expect(page.locator(".occam-verdict")).to_have_text(expected.verdict)
    assert page.locator(".occam-chart[data-painted]").nth(1).bounding_box()["y"] < 500
