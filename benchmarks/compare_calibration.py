"""How accurate is the feature comparison?

python -m benchmarks.compare_calibration [exact] [calibration] [two-mode]
python -m benchmarks.compare_calibration seeds --files NETWORK ... [--seeds 5]
"""

import argparse
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import stats
from scipy.special import softmax

from benchmarks.timing import Table
from occam_core.checks.parameters import free_parameters, parameter_posterior
from occam_core.checks.recovery import calibration_error
from occam_core.compare.budget import DEFAULT_DRAWS
from occam_core.compare.comparison import Comparison
from occam_core.compare.density import fit_density
from occam_core.compare.evidence import FIT_LEVEL, FeatureEvidence, blend, weigh
from occam_core.compare.observation import Observation, observe
from occam_core.compare.run import compare_models
from occam_core.compare.simulation import Simulation, plan_simulation, simulate
from occam_core.errors import InputError
from occam_core.io.read import read_network
from occam_core.models.erdos_renyi import ErdosRenyi
from occam_core.models.size import Nodes
from occam_core.models.table import DEFAULT_MODELS, MODELS
from occam_core.predictive.simulate import sample_graph

FRESH_DRAWS = 1000
SEEDS = 5
PAIRS = list(itertools.combinations(DEFAULT_MODELS, 2))
# Nodes, edges (None leaves them free), and the families compared.
SETTINGS: dict[str, tuple[Nodes, int | None, tuple[str, ...]]] = {
    "100 nodes, 300 edges": (100, 300, DEFAULT_MODELS),
    "34 nodes, 78 edges": (34, 78, DEFAULT_MODELS),
    "100 nodes, edges free": (100, None, DEFAULT_MODELS),
    "100 nodes, 300 edges, every family": (100, 300, tuple(MODELS)),
    "30 × 50 nodes, 200 edges": ((30, 50), 200, DEFAULT_MODELS),
}


def exact() -> Table:
    """Two Beta priors on the density, whose edge counts are beta-binomial."""
    rows = []
    for n_nodes, priors in [
        (12, ((2, 6), (3, 4))),
        (30, ((4, 36), (6, 24))),
        (100, ((2, 18), (5, 25))),
        (60, ((1, 1), (2, 8))),
    ]:
        models = {str(prior): ErdosRenyi(density=stats.beta(*prior)) for prior in priors}
        first, second = (stats.betabinom(n_nodes * (n_nodes - 1) // 2, *prior) for prior in priors)
        bulk = max(first.ppf(0.05), second.ppf(0.05)), min(first.ppf(0.95), second.ppf(0.95))
        misses, errors, tails = [], [], []
        for edges, seed in itertools.product(np.linspace(*bulk, 5).round(), range(SEEDS)):
            observed = Observation(n_nodes, {"edges": edges})
            pair = compare_models(observed, models, seed=seed).pair(*models)
            misses.append(pair.log_bayes_factor - first.logpmf(edges) + second.logpmf(edges))
            errors.append(pair.log_bayes_factor_error)
        for (name, law), seed in itertools.product(
            zip(models, (first, second), strict=True), range(SEEDS)
        ):
            if law.sf(edges := law.isf(1e-7)) > 0:
                result = compare_models(Observation(n_nodes, {"edges": edges}), models, seed=seed)
                tails.append(result[name].kind == "outside")
        rows.append(
            [
                f"{n_nodes} nodes, Beta{priors[0]} and Beta{priors[1]}",
                *(f"{x:.3f}" for x in (np.abs(misses).max(), _rms(misses), _rms(errors))),
                f"{sum(tails)} of {len(tails)}" if tails else "no such tail",
            ]
        )
    header = ["Priors on the density", "Worst miss", "RMS miss", "Stated error", "Tails outside"]
    return Table("Log Bayes factors on the edge count, against the exact ones", header, rows)


def calibration() -> Iterator[Table]:
    """Classify fresh draws of the candidates, beside a random forest on the same draws."""
    rows, coverage = [], []
    for setting, (n_nodes, n_edges, families) in SETTINGS.items():
        example = observe(sample_graph(ErdosRenyi(mean_degree=4), n_nodes, n_edges))
        models = {name: MODELS[name]() for name in families}
        plan = plan_simulation(example, models, match_edges=n_edges is not None)
        evidence = weigh(simulate(plan, dict.fromkeys(plan.models, DEFAULT_DRAWS)))
        fresh = simulate(replace(plan, seed=1), dict.fromkeys(plan.models, FRESH_DRAWS))
        truth = np.repeat(np.arange(len(models)), FRESH_DRAWS)
        ours, p_values = _classify(evidence, fresh)
        forest = _forest(evidence.simulation, fresh, truth)
        gain = _log_losses(forest, truth) - _log_losses(ours, truth)
        rows.append(
            [
                setting,
                f"{(ours.argmax(axis=1) == truth).mean():.1%}",
                f"{calibration_error(ours, truth):.3f}",
                f"{(p_values.max(axis=1) < FIT_LEVEL).mean():.1%}",
                *(f"{_log_losses(each, truth).mean():.3f}" for each in (ours, forest)),
                f"{gain.mean():.3f} ± {stats.sem(gain):.3f}",
            ]
        )
        if families == DEFAULT_MODELS:
            coverage += [[setting, *row] for row in _coverage(evidence, fresh)]
    header = ["Setting", "Right", "Calibration error", "None fits", "Log loss", "Forest's", "Gain"]
    yield Table(f"{FRESH_DRAWS:,} fresh draws from each candidate", header, rows)
    header = ["Setting", "Parameter", "Covered", "Mass that the interval claims"]
    yield Table("90% intervals of the parameters", header, coverage)


def _stacked(simulation: Simulation) -> dict[str, np.ndarray]:
    return {
        name: np.concatenate([draws[name] for draws in simulation.features.values()])
        for name in simulation.observation.features
    }


def _classify(evidence: FeatureEvidence, fresh: Simulation) -> tuple[np.ndarray, np.ndarray]:
    """The posterior and the fit's p-value, for each fresh draw and model."""
    simulation, values = evidence.simulation, _stacked(fresh)
    singles = [
        {name: column[[i]] for name, column in values.items()}
        for i in range(FRESH_DRAWS * len(fresh.models))
    ]
    logs, nearness, p_values = [], [], []
    for name, draws in simulation.features.items():
        density = fit_density(evidence.axes, draws, simulation.streams[name])
        logs.append([each.log_evidence for each in density.estimate(values, values)])
        near = density.nearness(values, values)
        nearness.append([each.log_evidence for each in near])
        p_values.append([density.p_value(single, single) for single in singles])
    blended, _ = blend(logs, nearness, np.max(p_values, axis=0), simulation.n_draws)
    return softmax(blended.T, axis=1), np.transpose(p_values)


def _forest(simulation: Simulation, fresh: Simulation, truth: np.ndarray) -> np.ndarray:
    """As in abcrf: 500 trees on the features and their linear discriminants.

    The forest is favoured twice: no probability is left at 0, and its leaf size is chosen on the
    very draws that score it.
    """
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.ensemble import RandomForestClassifier

    train, test = (np.column_stack([*_stacked(each).values()]) for each in (simulation, fresh))
    labels = np.repeat(np.arange(len(simulation.models)), simulation.n_draws)
    discriminants = LinearDiscriminantAnalysis().fit(train, labels)
    train, test = (np.hstack([each, discriminants.transform(each)]) for each in (train, test))
    posteriors = []
    for leaf in (1, 10):
        forest = RandomForestClassifier(500, min_samples_leaf=leaf, random_state=0)
        votes = forest.fit(train, labels).predict_proba(test) + 1e-3
        posteriors.append(votes / votes.sum(axis=1, keepdims=True))
    return min(posteriors, key=lambda posterior: _log_losses(posterior, truth).mean())


def _log_losses(posterior: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return -np.log(posterior[np.arange(len(truth)), truth])


def _coverage(evidence: FeatureEvidence, fresh: Simulation) -> Iterator[list[str]]:
    simulation = evidence.simulation
    for model, draws in fresh.features.items():
        for parameter in free_parameters(evidence, model):
            covered, claimed = [], []
            for index, value in enumerate(fresh.parameters[model][parameter]):
                values = {name: column[index] for name, column in draws.items()}
                observation = replace(simulation.observation, values=values)
                seen = replace(evidence, simulation=replace(simulation, observation=observation))
                posterior = parameter_posterior(seen, model, parameter)
                low, high = posterior.interval(0.9)
                covered.append(low <= value <= high)
                claimed.append(posterior.probability(low, high).value)
            yield [f"{model} {parameter}", f"{np.mean(covered):.1%}", f"{np.mean(claimed):.1%}"]


def two_mode() -> Table:
    """Random matrices, with each cell filled independently."""
    rows, repeats = [], 20
    for sides, density in [((15, 20), 0.3), ((31, 76), 0.19), ((60, 60), 0.05)]:
        results = [
            compare_models(sample_graph(ErdosRenyi(density=density), sides, seed=seed), seed=seed)
            for seed in range(repeats)
        ]
        wins = [sum(result.best == name for result in results) for name in DEFAULT_MODELS]
        rows.append(["{} × {}".format(*sides), density, *wins, sum(r.none_fits for r in results)])
    header = ["Sides", "Density", *DEFAULT_MODELS, "None fits"]
    return Table(f"The model chosen for {repeats} random two-mode matrices", header, rows)


def seeds(files: list[Path], n_seeds: int) -> Table:
    """Repeat the default comparison with other seeds, and with half its draws."""
    rows = []
    for file in files:
        try:
            graph = read_network(file)
            results = [compare_models(graph, seed=seed) for seed in range(n_seeds)]
        except InputError as error:
            print(f"{file.name}: {error}")
            continue
        first, draws = results[0], results[0].evidence.simulation.n_draws
        errors = [each.pair(*pair).log_bayes_factor_error for each in results for pair in PAIRS]
        shorter = compare_models(graph, draws=draws // 2, max_draws=draws // 2)
        rows.append(
            [
                file.name,
                f"{graph.n_nodes:,}",
                f"{draws:,}",
                "/".join(sorted({result.best for result in results})),
                f"{sum(result.none_fits for result in results)} of {n_seeds}",
                f"{np.ptp([_log_factors(result) for result in results], axis=0).max():.2f}",
                f"{max(errors):.2f}",
                f"{max(abs(row.score - shorter[row.name].score) for row in first.models):.3f}",
            ]
        )
        print(*rows[-1], flush=True)
    header = ["Network", "Nodes", "Draws", "Best", "None fits", "Range", "Error", "Score moves by"]
    return Table(f"Log factors over {n_seeds} seeds, and scores with half the draws", header, rows)


def _log_factors(result: Comparison) -> list[float]:
    return [result.pair(*pair).log_bayes_factor for pair in PAIRS]


def _rms(values: list[float]) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=["exact", "calibration", "two-mode"])
    parser.add_argument("--files", nargs="+", type=Path, default=[])
    parser.add_argument("--seeds", type=int, default=SEEDS)
    options = parser.parse_args()
    studies: dict[str, Callable[[], Iterable[Table]]] = {
        "exact": lambda: [exact()],
        "calibration": calibration,
        "two-mode": lambda: [two_mode()],
        "seeds": lambda: [seeds(options.files, options.seeds)],
    }
    for name in options.studies:
        for table in studies[name]():
            print(table, flush=True)


if __name__ == "__main__":
    main()
