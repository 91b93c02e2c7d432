"""The Priors page in a real browser."""

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard import drag_slider, settle

CURVES = """name => document.querySelector(".occam-plot").data
    .filter(trace => trace.name === name && trace.fill).map(trace => [trace.x0, trace.y])"""


def test_moving_a_slider_changes_that_models_histograms_alone(visit):
    page = visit("priors")
    settle(page)
    before = {name: page.evaluate(CURVES, name) for name in ("ER", "BA")}
    assert len(before["ER"]) == 2
    drag_slider(page, 50)
    settle(page)
    assert page.evaluate(CURVES, "ER") != before["ER"]
    assert page.evaluate(CURVES, "BA") == before["BA"]


def drag_range(page, panel, low, high):
    """Drag across a histogram, between two values on its axis."""
    left, right, height = page.evaluate(
        """([panel, low, high]) => {
            const plot = document.querySelector(".occam-plot"), box = plot.getBoundingClientRect();
            const name = panel ? panel + 1 : "";
            const x = plot._fullLayout["xaxis" + name], y = plot._fullLayout["yaxis" + name];
            const at = value => box.x + x._offset + x.l2p(value);
            return [at(low), at(high), box.y + y._offset + y._length / 2];
        }""",
        [panel, low, high],
    )
    page.mouse.move(left, height)
    page.mouse.down()
    page.mouse.move(right, height, steps=5)
    page.mouse.up()


def test_an_ecologist_with_no_data_drags_a_range_fits_and_carries_the_prior(visit):
    page = visit("priors")
    page.get_by_role("button", name="Start over").click()
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.get_by_label("From", exact=True)).to_have_count(3)
    settle(page)
    drag_range(page, 2, 0.2, 0.35)
    expect(page.locator(".occam-verdict")).to_contain_text("both your ranges")
    settle(page)
    low, high = (page.get_by_label(end, exact=True).last.input_value() for end in ("From", "To"))
    assert (float(low), float(high)) == pytest.approx((0.2, 0.35), abs=0.011)

    page.get_by_role("button", name="Fit priors").click()
    expect(page.locator(".occam-verdict")).to_contain_text("SBM (communities) can meet your ranges")
    expect(page.get_by_text("ER cannot combine your mean degree with transitivity")).to_be_visible()
    page.get_by_role("button", name="This prior").click()
    fitted = page.get_by_test_id("stCode").inner_text().split("prior = ")[1].strip()
    assert fitted.startswith("ErdosRenyi(mean_degree=Prior.log_uniform(")
    page.keyboard.press("Escape")
    settle(page)

    page.get_by_role("button", name="Use in Compare").click()
    page.wait_for_url("**/compare")
    settle(page)
    page.get_by_role("button", name="Report").click()
    page.get_by_role("tab", name="Copy as Python").click()
    expect(page.get_by_test_id("stCode").last).to_contain_text(fitted)
