"""The Priors page in a real browser."""

CURVES = """name => document.querySelector(".occam-plot").data
    .filter(trace => trace.name === name && trace.fill).map(trace => [trace.x0, trace.y])"""


def test_moving_a_slider_changes_that_models_histograms_alone(visit, settle):
    page = visit("priors")
    settle(page)
    before = {name: page.evaluate(CURVES, name) for name in ("ER", "BA")}
    assert len(before["ER"]) == 2
    thumb = page.get_by_test_id("stSidebar").get_by_test_id("stSliderThumbValue").first
    box = thumb.locator("..").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 50, box["y"], steps=4)
    page.mouse.up()
    settle(page)
    assert page.evaluate(CURVES, "ER") != before["ER"]
    assert page.evaluate(CURVES, "BA") == before["BA"]
