from hypothesis import given
from hypothesis import strategies as st

from occam_core.ui.text import literal


def test_a_name_with_markdown_becomes_one_code_span():
    assert literal("![x](http://a/b)") == "` ![x](http://a/b) `"
    assert literal("a`b\n\n# c") == "`` a`b # c ``"


@given(st.text("`a *\n"))
def test_no_name_can_close_its_code_span(name):
    fence, *inside, closing = literal(name).split(" ")
    assert fence == closing
    assert fence not in " ".join(inside)
