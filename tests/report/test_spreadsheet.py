import csv
import io

import pandas as pd

from occam_core.report.spreadsheet import to_csv


def test_formulas_become_text_and_numbers_stay_numbers():
    names = ["=1+1", " @SUM(A1)", "-2+3", "-2.5", "Zoë, A."]
    table = pd.DataFrame({"+name": names, "value": [-1.5, 2, 3, 4, None]})
    assert list(csv.reader(io.StringIO(to_csv(table).decode("utf-8-sig")))) == [
        ["'+name", "value"],
        ["'=1+1", "-1.5"],
        ["' @SUM(A1)", "2.0"],
        ["'-2+3", "3.0"],
        ["-2.5", "4.0"],
        ["Zoë, A.", ""],
    ]
