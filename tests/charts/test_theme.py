from occam_core.charts.theme import model_colours


def test_a_standard_model_keeps_its_colour_in_any_company():
    alone = model_colours(["BA"])
    assert model_colours(["mine", "ER", "BA"])["BA"] == alone["BA"]


def test_models_shown_together_differ_in_colour():
    names = ["ER", "SBM", "BA", "sparse ER", "dense ER", "mine", "yours"]
    assert len(set(model_colours(names).values())) == len(names)
