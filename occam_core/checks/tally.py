"""Verdicts over many networks: a row for each, the wins, and the spread of the evidence."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from occam_core.results import format_table, plain

QUARTILES = ("minimum", "first_quartile", "median", "third_quartile", "maximum")


@dataclass(frozen=True)
class Standing:
    """One explanation or model on one network. `share` is its probability, or its score."""

    name: str
    log_evidence: float
    error: float
    kind: str
    share: float


@dataclass(frozen=True)
class NetworkRow:
    """One network's result; or, in `error`, why it has none.

    `winner` is the explanation that the verdict names, and `best` the first of `models`. In a
    feature comparison each model is an explanation.
    """

    name: str = ""
    error: str | None = None
    n_nodes: int | None = None
    n_edges: int | None = None
    winner: str | None = None
    is_close: bool = False
    verdict: str | None = None
    best: str | None = None
    explanations: tuple[Standing, ...] = ()
    models: tuple[Standing, ...] = ()
    notes: tuple[str, ...] = ()
    subject: dict[str, Any] = field(default_factory=dict)

    def standing(self, explanation: str) -> Standing | None:
        return next((each for each in self.explanations if each.name == explanation), None)

    def log_bayes_factor(self, explanation: str, reference: str) -> float | None:
        """The first over the second, if this network has both."""
        first, second = self.standing(explanation), self.standing(reference)
        return first.log_evidence - second.log_evidence if first and second else None


@dataclass(frozen=True)
class Cohort:
    """A row for each network, in the order given. In a partial result, `n_pending` are to come."""

    method: str
    networks: tuple[NetworkRow, ...]
    file_notes: tuple[str, ...] = ()
    n_pending: int = 0

    @property
    def scored(self) -> list[NetworkRow]:
        return [row for row in self.networks if not row.error]

    @property
    def wins(self) -> dict[str, int]:
        """How often each explanation wins, most often first."""
        counts = Counter(str(row.winner) for row in self.scored)
        return dict(counts.most_common()) | {name: counts[name] for name in self.explanations}

    @property
    def explanations(self) -> list[str]:
        return list(dict.fromkeys(each.name for row in self.scored for each in row.explanations))

    @property
    def subject_columns(self) -> list[str]:
        return list(self.networks[0].subject) if self.networks else []

    def five_numbers(self, *, folded: bool = True) -> dict[str, dict[str, Any]]:
        """The quartiles of each explanation's log evidence; unless `folded`, of each model's.

        Where a network has only a lower bound, the five numbers are lower bounds too.
        """
        standings: dict[str, list[Standing]] = {}
        for row in self.scored:
            for each in row.explanations if folded else row.models:
                standings.setdefault(each.name, []).append(each)
        summary = {}
        for name, found in standings.items():
            values = np.quantile([each.log_evidence for each in found], [0, 0.25, 0.5, 0.75, 1])
            summary[name] = {
                **dict(zip(QUARTILES, values.tolist(), strict=True)),
                "networks": len(found),
                "largest_error": max(each.error for each in found),
                "is_lower_bound": any(each.kind == "lower_bound" for each in found),
            }
        return dict(sorted(summary.items(), key=lambda item: -item[1]["median"]))

    @property
    def verdict(self) -> str:
        if not self.scored:
            return "No network has been scored."
        (first, most), *others = [(name, wins) for name, wins in self.wins.items() if wins]
        total = len(self.scored)
        share = f"all {total:,}" if most == total > 1 else f"{most:,} of {total:,}"
        rest = "".join(f"; “{name}” for {wins:,}" for name, wins in others[:3])
        opening = "So far, the" if self.n_pending else "The"
        return f"{opening} verdict is “{first}” for {share} network{'s' * (total > 1)}{rest}."

    @property
    def notes(self) -> tuple[str, ...]:
        """What qualifies the verdict."""
        n_failed = len(self.networks) - len(self.scored)
        n_close = sum(row.is_close for row in self.scored)
        n_simplified = sum(bool(row.notes) for row in self.scored)
        counted = {
            "could not be scored; the reason is in each one's row": n_failed,
            "had a verdict too close to call": n_close,
            "had weights or directions set aside; see each row's notes": n_simplified,
        }
        total = len(self.networks)
        found = [f"{count:,} of {total:,} {what}." for what, count in counted.items() if count]
        return (*found, *self.file_notes)

    def to_dict(self) -> dict[str, Any]:
        return plain(
            {
                "method": self.method,
                "verdict": self.verdict,
                "notes": self.notes,
                "wins": self.wins,
                "summary": self.five_numbers(),
                "model_summary": self.five_numbers(folded=False),
                "networks": self.networks,
            }
        )

    def __str__(self) -> str:
        networks = format_table(
            ["Network", "Nodes", "Edges", "Winner"],
            [
                [row.name, row.n_nodes, row.n_edges, f"{row.winner}{' (close)' * row.is_close}"]
                for row in self.scored
            ],
        )
        wins = self.wins
        summary = format_table(
            [
                "Log evidence",
                "Wins",
                "Minimum",
                "1st quartile",
                "Median",
                "3rd quartile",
                "Maximum",
            ],
            [
                [
                    name,
                    wins[name],
                    *(f"{'≥ ' * five['is_lower_bound']}{five[q]:,.2f}" for q in QUARTILES),
                ]
                for name, five in self.five_numbers().items()
            ],
        )
        failures = "\n".join(f"{row.name}: {row.error}" for row in self.networks if row.error)
        opening = "\n".join([self.verdict, *self.notes])
        return "\n\n".join(filter(None, [opening, networks, summary, failures]))
