import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from occam_core.evidence.vectors import WIDTH, exp, keep, largest, log, read, write
from occam_core.features.lanes import total
from occam_core.kernel import kernel


@kernel
def apply_each(rows, count):
    write(rows, 0, 0, exp(read(rows, 0, 0)))
    write(rows, 1, 0, log(read(rows, 1, 0)))
    return largest(read(rows, 2, 0)), total(keep(1.0 - read(rows, 2, 0) / 2.0, count))


def lanes_of(numbers):
    return st.lists(numbers, min_size=WIDTH, max_size=WIDTH)


@given(
    powers=lanes_of(st.floats(-700, 700) | st.floats(-1, 1)),
    positives=lanes_of(st.floats(1e-307, 1e308) | st.floats(0.5, 2)),
    count=st.integers(-3, 12),
)
def test_lanes_match_numpy_to_the_last_digits(powers, positives, count):
    rows = np.array([powers, positives, powers])
    top, kept = apply_each(rows, count)
    np.testing.assert_array_max_ulp(rows[0], np.exp(powers), 4)
    np.testing.assert_array_max_ulp(rows[1], np.log(positives), 4)
    assert top == max(powers)
    assert np.isclose(kept, (1 - rows[2] / 2)[: max(count, 0)].sum(), rtol=0, atol=1e-11)
