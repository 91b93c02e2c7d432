"""`occam simulate`: the features of graphs drawn from a model."""

import argparse

from occam_core.commands.model_option import MODEL_HELP, node_counts, parse_model
from occam_core.commands.output import add_scheduler_argument, add_seed_argument, executor_for
from occam_core.predictive.draws import Draws
from occam_core.predictive.simulate import DEFAULT_FEATURES, prior_predictive
from occam_core.progress import OnProgress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="ER", help=f"{MODEL_HELP} (default: ER)")
    parser.add_argument(
        "--n-nodes",
        "--nodes",
        type=node_counts,
        default=100,
        metavar="N",
        help="the number of nodes, or two sides as in 30x50 (default: 100)",
    )
    parser.add_argument(
        "--n-edges", "--edges", type=int, metavar="M", help="give every graph exactly M edges"
    )
    parser.add_argument(
        "--features",
        nargs="+",
        default=list(DEFAULT_FEATURES),
        metavar="NAME",
        help=f"what to measure (default: {' '.join(DEFAULT_FEATURES)})",
    )
    parser.add_argument("--draws", type=int, default=2000, help="how many graphs (default: 2000)")
    add_seed_argument(parser)
    add_scheduler_argument(parser)


def run(options: argparse.Namespace, progress: OnProgress) -> Draws:
    model = parse_model(options.model)
    features = [name for names in options.features for name in names.split(",")]
    with executor_for(options) as executor:
        return prior_predictive(
            model,
            options.n_nodes,
            options.n_edges,
            features,
            options.draws,
            options.seed,
            executor,
            progress=progress,
        )
