"""Find the broadest prior of a family that puts the requested mass in each range."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import combinations, count

from occam_core.elicit.fitted import TOLERANCE, PriorFit, PriorFits, reaches
from occam_core.elicit.ranges import DEFAULT_MASS, Range, RangesLike, as_ranges
from occam_core.elicit.search import Pool, search
from occam_core.elicit.space import Space
from occam_core.errors import InputError, look_up, whole_number
from occam_core.features.table import check_features
from occam_core.models.model import Model, check_model
from occam_core.models.size import Nodes, Size
from occam_core.models.table import DEFAULT_MODELS, MODELS, family_of
from occam_core.predictive.draws import Draws
from occam_core.predictive.simulate import prior_predictive
from occam_core.progress import OnProgress, Progress, ignore

Family = type[Model] | Model | str

CHECK_DRAWS = 6000
# About what one family's fit draws in all, for progress and for estimates of time.
USUAL_DRAWS = 16_000
# The search numbers its draws from here, so no run that a user makes repeats them.
_SEARCH_START = 2**40
_ATTEMPTS = 3


def fit_prior(
    family: Family,
    ranges: RangesLike,
    n_nodes: Nodes = 100,
    mass: float | Mapping[str, float] = DEFAULT_MASS,
    seed: int = 0,
    *,
    suggest: bool = True,
    executor: Executor | None = None,
    progress: OnProgress = ignore,
) -> PriorFit:
    """The prior of greatest entropy, among even intervals, that puts `mass` in each range.

    If there is none, `feasible` is False, `model` is the nearest prior, `conflicts` names the
    ranges at fault, and `alternatives` holds the other families that can meet them.

    Parameters
    ----------
    family
        A class such as `BarabasiAlbert`, or its short name. Given a model instead, the parameters
        that it sets to one number stay fixed, and the others are fitted.
    ranges
        `{feature: (low, high)}`, both ends included; None leaves an end open.
    n_nodes
        The size of network that the ranges are for; or the two sides' sizes.
    mass
        The probability wanted in each range, separately: one number, or one for each feature.
    suggest
        Whether to try the other families when this one cannot meet the ranges.

    Examples
    --------
    >>> fit = fit_prior("BA", {"degree_entropy": (1.8, 2.3)})
    >>> fit.feasible, round(fit.achieved["degree_entropy"], 1)
    (True, 0.9)
    """
    found = fit_priors(
        [family], ranges, n_nodes, mass, seed, suggest=suggest, executor=executor, progress=progress
    )
    (fit,) = found.fits.values()
    return replace(fit, alternatives=found.alternatives)


def fit_priors(
    families: Mapping[str, Family] | Iterable[Family] | None,
    ranges: RangesLike,
    n_nodes: Nodes = 100,
    mass: float | Mapping[str, float] = DEFAULT_MASS,
    seed: int = 0,
    *,
    suggest: bool = True,
    executor: Executor | None = None,
    progress: OnProgress = ignore,
) -> PriorFits:
    """`fit_prior` for several families, by default ER, SBM and BA. A dict gives them names.

    The other families are tried only if none of these can meet the ranges.
    """
    ranges, size = as_ranges(ranges, mass), Size.of(n_nodes)
    if not ranges:
        raise InputError("There is no range to fit. Give one, such as transitivity 0.1 to 0.3.")
    check_features([item.feature for item in ranges], two_mode=size.sides is not None)
    fitter = _Fitter(ranges, size, whole_number(seed, "seed"), executor, progress)
    models = _named(DEFAULT_MODELS if families is None else families)
    fits, skipped = fitter.fit_each(models, explain=True)
    if not fits:
        raise InputError(next(iter(skipped.values())))
    alternatives = {}
    if suggest and not any(fit.feasible for fit in fits.values()):
        tried = {type(model) for model in models.values()}
        others = {n: f() for n, f in MODELS.items() if f not in tried and n not in models}
        found, _ = fitter.fit_each(others, explain=False)
        alternatives = {name: fit for name, fit in found.items() if fit.feasible}
    return PriorFits(fits, alternatives, skipped)


def _named(families: Mapping[str, Family] | Iterable[Family]) -> dict[str, Model]:
    if isinstance(families, Mapping):
        models = {str(name): _as_model(family) for name, family in families.items()}
    else:
        is_one = isinstance(families, str) or not isinstance(families, Iterable)
        listed = [_as_model(family) for family in ([families] if is_one else families)]
        models = {family_of(model): model for model in listed}
        if len(models) < len(listed):
            raise InputError("A family is listed twice. Give a dict, with a name for each.")
    if not models:
        raise InputError("There is no family to fit. Give one, such as BarabasiAlbert.")
    return models


def _as_model(family: object) -> Model:
    if isinstance(family, str):
        family = look_up(MODELS, family, "family")
    return (
        family() if isinstance(family, type) and family in MODELS.values() else check_model(family)
    )


@dataclass
class _Fitter:
    """One request, put to one family after another."""

    ranges: tuple[Range, ...]
    size: Size
    seed: int
    executor: Executor | None
    progress: OnProgress

    def fit_each(
        self, models: Mapping[str, Model], *, explain: bool
    ) -> tuple[dict[str, PriorFit], dict[str, str]]:
        """Without `explain`, a family that fails is dropped at once, unchecked."""
        fits, skipped = {}, {}
        for done, (name, model) in enumerate(models.items()):
            self._status = Progress(done, len(models), f"Fitting {name}")
            self._drawn = 0
            try:
                if fit := self._fit(name, model, explain):
                    fits[name] = fit
            except InputError as error:
                skipped[name] = str(error)
        return fits, skipped

    def _fit(self, name: str, model: Model, explain: bool) -> PriorFit | None:
        space = Space.of(model, self.size, self.ranges)
        if not space.parameters:
            return PriorFit(name, model, self.ranges, self._draw(model, CHECK_DRAWS, 0), {}, 1.0)
        starts = count(_SEARCH_START, CHECK_DRAWS)
        pool = Pool(space, lambda prior, draws: self._draw(prior, draws, next(starts)))
        spans = {key: parameter.span for key, parameter in space.parameters.items()}
        for attempt in range(_ATTEMPTS):
            found = search(pool, self.ranges, self.seed)
            is_hopeful = all(map(reaches, found.masses, self.ranges))
            if not (is_hopeful or explain):
                return None
            fitted, box = space.rounded(found.box)
            check = self._draw(fitted, CHECK_DRAWS, attempt * CHECK_DRAWS)
            fit = PriorFit(name, model, self.ranges, check, spans, float(space.share(box)))
            gap = max(item.mass - fit.achieved[item.feature] for item in self.ranges)
            if gap < TOLERANCE / 2 or not is_hopeful:
                break
            # The search was lucky in its draws. It learns from these, and is checked on new ones.
            pool = replace(found.pool, batches=(*found.pool.batches, (box, check)))
        if fit.feasible or not explain:
            return fit
        return replace(fit, conflicts=self._conflicts(found.pool, fit.missed))

    def _conflicts(self, pool: Pool, missed: list[Range]) -> tuple[tuple[str, ...], ...]:
        """Each range that fails alone, and each pair that fails; or else one larger set."""

        def fails(ranges: tuple[Range, ...]) -> bool:
            if not set(ranges) & set(missed):
                return False
            if ranges == self.ranges:
                return True
            found = search(pool, ranges, self.seed, any_will_do=True)
            return not all(map(reaches, found.masses, ranges))

        alone = [item for item in missed if fails((item,))]
        pairs = combinations([item for item in self.ranges if item not in alone], 2)
        groups: list[tuple[Range, ...]] = [*((item,) for item in alone), *filter(fails, pairs)]
        if not groups:
            needed = self.ranges
            for item in self.ranges:
                rest = tuple(other for other in needed if other is not item)
                needed = rest if len(rest) > 2 and fails(rest) else needed
            groups = [needed]
        return tuple(tuple(item.feature for item in group) for group in groups)

    def _draw(self, model: Model, draws: int, start: int) -> Draws:
        def report(step: Progress) -> None:
            share = min((self._drawn + step.done) / USUAL_DRAWS, 0.95)
            self.progress(replace(self._status, done=self._status.done + share))

        features = [item.feature for item in self.ranges]
        drawn = prior_predictive(
            model,
            self.size.nodes,
            None,
            features,
            draws,
            self.seed,
            self.executor,
            start=start,
            progress=report,
        )
        self._drawn += draws
        return drawn
