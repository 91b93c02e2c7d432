"""A named prior, and where it came from."""

from dataclasses import dataclass

from occam_core.elicit.ranges import Range
from occam_core.models.model import Model


@dataclass(frozen=True)
class Candidate:
    """One of the priors shown side by side.

    Attributes
    ----------
    fitted_to
        The digest of the network whose own values it was fitted to, if any. Comparing it on that
        network uses the data twice.
    fitted_ranges
        The ranges that it was fitted to, if it has not been changed since.
    """

    name: str
    model: Model
    fitted_to: str | None = None
    fitted_ranges: tuple[Range, ...] = ()
