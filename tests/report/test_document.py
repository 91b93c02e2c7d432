import pandas as pd

from occam_core.charts.theme import figure, safe
from occam_core.report.document import Report, to_html

NAME = "</script><img src=x onerror=alert(1)>"


def test_markup_in_a_name_stays_text_everywhere_in_a_report():
    report = Report(
        title=NAME,
        verdict=NAME,
        notes=(NAME,),
        network=None,
        figures={NAME: figure([{"type": "bar", "x": [safe(NAME)], "y": [1], "meta": NAME}])},
        tables={NAME: pd.DataFrame({NAME: [NAME]})},
        settings={NAME: NAME},
        methods=NAME,
        references=(NAME,),
        script=NAME,
    )
    html = to_html(report)
    assert "<img src=x" not in html
    assert html.count("&lt;img src=x") == 14
