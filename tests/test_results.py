import json
import math
from dataclasses import dataclass

import numpy as np
import pytest

from occam_core.results import format_factor, format_probability, plain


@pytest.mark.parametrize(
    ("log10", "text"),
    [
        (0, "1"),
        (math.log10(1.24), "1.2"),
        (math.log10(12_345), "12,000"),
        (math.log10(0.05), "0.05"),
        (math.log10(9.99e8), "1.0 × 10⁹"),
        (-4.5, "3.2 × 10⁻⁵"),
        (60_000, "10⁶⁰⁰⁰⁰"),
    ],
)
def test_factors_of_every_size_are_readable(log10, text):
    assert format_factor(log10 * math.log(10)) == text


def test_a_probability_never_rounds_to_certainty():
    assert [format_probability(p) for p in (1, 0.5, 0)] == ["> 99.9%", "50.0%", "< 0.1%"]


def test_plain_data_is_strict_json():
    @dataclass
    class Row:
        values: np.ndarray
        count: np.int32

    text = json.dumps(plain([Row(np.array([1.0, np.nan]), np.int32(2))]), allow_nan=False)
    assert text == '[{"values": [1.0, null], "count": 2}]'
