"""Run the suites, and print their tables as Markdown."""

import argparse
import os
import platform
import sys
import time
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

_PAGE = Path(__file__).resolve().parents[1] / "docs" / "performance.md"
_RESULTS = "## Results\n"

# Each is a module of this folder whose `run()` yields tables.
SUITES = {
    "reading": "edge lists, beside the peers",
    "formats": "every file format, beside the peers; and its cost at ten times the size",
    "generators": "one graph from each model, beside the peers",
    "models": "each model's time and peak memory at ten times the size",
    "panel": "a draw and five features, beside the peers",
    "features": "each feature from 20 to 100,000 nodes, beside the peers",
    "shapes": "each feature on rings, trees, lattices, fragments, hubs and dense graphs",
    "interfaces": "features from a networkx graph, and from a cold command line",
    "growth": "time and peak memory at ten times the size, and on two cores",
    "blocks": "finding blocks, beside graph-tool where it is installed",
    "families": "each evidence family, and default runs by size and shape and on real networks",
    "verdict_checks": "the Evidence page's pictures and checks",
    "compare": "a default feature comparison, on models' graphs, their tails and real networks",
    "waits": "what a person waits for, in a browser, in Python and at the command line",
}


def main() -> None:
    listing = "\n".join(f"  {name:12}{summary}" for name, summary in SUITES.items())
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog=f"suites:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="by default, all of them")
    parser.add_argument(
        "--write", action="store_true", help=f"also replace the results in docs/{_PAGE.name}"
    )
    options = parser.parse_args()
    chosen = options.suites or list(SUITES)
    if unknown := [name for name in chosen if name not in SUITES]:
        parser.error(f"there is no suite called {unknown[0]!r}; choose from {', '.join(SUITES)}")
    # Ratios are of one thread to one thread.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1")
    parts = [f"`{' '.join([parser.prog, *options.suites])}` on {_machine()}\n"]
    print(parts[0], flush=True)
    for name in chosen:
        start = time.perf_counter()
        for table in import_module(f"benchmarks.{name}").run():
            parts.append(str(table))
            print(table, flush=True)
        print(f"[{name}: {time.perf_counter() - start:.0f} s]", file=sys.stderr)
    if options.write:
        introduction = _PAGE.read_text(encoding="utf-8").partition(_RESULTS)[0]
        _PAGE.write_text("\n".join([introduction + _RESULTS, *parts]), encoding="utf-8")


def _machine() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    packages = ("numba", "numpy", "igraph", "rustworkx", "networkit", "networkx")
    return (
        f"{next(models, platform.machine())}, {os.cpu_count()} cores, {platform.system()}; "
        f"Python {platform.python_version()}, "
        + ", ".join(f"{name} {version(name)}" for name in packages)
        + "."
    )


if __name__ == "__main__":
    main()
