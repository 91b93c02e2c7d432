"""What each prior expects of each feature, against the ranges."""

from collections.abc import Mapping

from occam_core.charts.histograms import Panel, histogram_panel
from occam_core.elicit.weigh import RangeEvidence
from occam_core.features.table import FEATURES
from occam_core.predictive.draws import Draws


def feature_panels(
    result: RangeEvidence,
    *,
    ghosts: Mapping[str, Draws] | None = None,
    observed: Mapping[str, float] | None = None,
    previous: Mapping[str, Panel] | None = None,
) -> dict[str, Panel]:
    """A panel of histograms for each feature, on the axes of `previous` where they still suit."""
    spans = {item.feature: (item.low, item.high) for item in result.ranges}
    return {
        feature: histogram_panel(
            FEATURES[feature].label,
            {name: draws.features[feature] for name, draws in result.draws.items()},
            integer=FEATURES[feature].integer,
            ghosts={name: draws.features[feature] for name, draws in (ghosts or {}).items()},
            span=spans.get(feature),
            observed=(observed or {}).get(feature),
            previous=(previous or {}).get(feature),
        )
        for feature in next(iter(result.draws.values())).features
    }
