"""Progress on a terminal; nothing when the output is piped."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from occam_core.progress import OnProgress, Progress


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """A listener that draws a bar on standard error, once the work has taken half a second."""
    layout = "{desc} {percentage:3.0f}% {bar} {elapsed}"
    with tqdm(total=1, disable=None, leave=False, delay=0.5, miniters=0, bar_format=layout) as bar:

        def show(progress: Progress) -> None:
            # Not every command needs Numba.
            from occam_core.kernel import COMPILING, is_compiling

            bar.set_description_str(COMPILING if is_compiling() else progress.message, False)
            bar.update(min(progress.done / (progress.total or 1), 1) - bar.n)

        yield show
