import numpy as np
from scipy import stats

from occam_core.streams import below, bits_at, branch, draw_keys, open_stream, random_bits, uniforms


def test_the_generator_is_splitmix64():
    # The reference implementation's first outputs from the state 1234567.
    expected = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    stream = np.array([1234567], np.uint64)
    assert [random_bits(stream) for _ in expected] == expected
    assert [bits_at(np.uint64(1234567), position) for position in range(3)] == expected


def test_a_draws_key_does_not_depend_on_where_the_run_starts():
    assert (draw_keys(7, 0, 100)[40:] == draw_keys(7, 40, 60)).all()


def test_seeds_draws_and_purposes_share_no_keys():
    keys = np.concatenate([draw_keys(seed, 0, 5000) for seed in range(20)])
    assert len(np.unique([keys, branch(keys, "a"), branch(keys, "b")])) == 3 * len(keys)


def test_uniforms_are_even_and_independent():
    keys = draw_keys(0, 0, 50_000)
    first = uniforms(keys, "a")
    assert stats.kstest(first, "uniform").pvalue > 0.001
    for other in (uniforms(keys, "b"), np.roll(first, 1), uniforms(draw_keys(1, 0, 50_000), "a")):
        cells = np.histogram2d(first, other, 10, [(0, 1), (0, 1)])[0]
        assert stats.chisquare(cells.ravel()).pvalue > 0.001


def test_below_covers_its_range_evenly():
    stream = open_stream(0, 0, 0)
    counts = np.bincount([below(stream, 7) for _ in range(7000)])
    assert len(counts) == 7
    assert stats.chisquare(counts).pvalue > 0.001
