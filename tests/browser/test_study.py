import json

from playwright.sync_api import expect

from benchmarks.dashboard import settle

NAME = "![x](http://127.0.0.1:9/x.png)<b>=1+1"


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value.path()


def test_a_range_survives_a_reload_a_study_file_and_a_damaged_one(visit):
    page = visit("priors")
    low = page.get_by_label("From", exact=True).first
    low.fill("0.17")
    low.press("Enter")
    settle(page)
    page.reload()
    expect(low).to_have_value("0.17")

    page.get_by_text("Save or open a study").click()
    saved = download(page, page.get_by_role("button", name="Save the study")).read_bytes()
    assert json.loads(saved)["questions"]["priors"]["ranges"][0]["low"] == 0.17

    other = visit("priors")
    expect(other.get_by_label("From", exact=True).first).to_have_value("0.1")
    other.get_by_text("Save or open a study").click()
    uploader = other.get_by_test_id("stPopoverBody").locator("input[type=file]")
    uploader.set_input_files({"name": "s.json", "mimeType": "text/plain", "buffer": saved})
    expect(other.get_by_label("From", exact=True).first).to_have_value("0.17")
    settle(other)
    uploader.set_input_files({"name": NAME, "mimeType": "text/plain", "buffer": saved[:-9]})
    expect(other.get_by_role("alert").filter(has_text="damaged")).to_contain_text("<b>=1+1")
    expect(other.get_by_label("From", exact=True).first).to_have_value("0.17")


def test_a_cohort_leaves_as_a_chart_a_table_and_an_offline_report(visit, browser, tmp_path):
    page = visit("cohort")
    settle(page)
    verdict = page.locator(".occam-verdict").inner_text()
    assert "of 24 networks" in verdict
    assert b"Networks won" in download(page, page.get_by_text("SVG").first).read_bytes()
    assert download(page, page.get_by_text("PNG").first).read_bytes().startswith(b"\x89PNG")
    assert (
        len(download(page, page.get_by_role("button", name="CSV").first).read_bytes().splitlines())
        == 25
    )

    page.get_by_role("button", name="Report").click()
    report = tmp_path / "report.html"
    report.write_bytes(
        download(page, page.get_by_role("button", name="Download the report")).read_bytes()
    )
    offline = browser.new_page(offline=True)
    offline.goto(report.as_uri())
    expect(offline.locator(".verdict")).to_have_text(verdict)
    expect(offline.locator(".js-plotly-plot")).to_have_count(2)
    offline.close()


def test_a_study_shows_our_figure_beside_the_papers(visit):
    page = visit("studies")
    page.get_by_text("Can the richest model win?").click()
    expect(page.locator(".occam-verdict")).to_contain_text("its own probability")
    expect(page.get_by_test_id("stDataFrame")).to_contain_text("99.16%")
