"""The `--model` option: a model written as in Python, or a JSON file of one."""

import argparse
import ast
import json
import re
from pathlib import Path
from typing import Any

from occam_core.errors import InputError, look_up
from occam_core.models.model import Model
from occam_core.models.prior import Prior
from occam_core.models.size import Nodes
from occam_core.models.table import FAMILIES_BY_ANY_NAME, MODELS, build_model, model_from_dict

MODEL_HELP = (
    f"one of {', '.join(MODELS)}, with any parameters as in Python: "
    '"BA(mean_degree=4..8, exponent=3)", "ER(density=stats.beta(2, 18))"; or a JSON file'
)

_NUMBER = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"
_CONSTRUCTORS = {
    "fixed": Prior.fixed,
    "uniform": Prior.uniform,
    "log_uniform": Prior.log_uniform,
    "integers": Prior.integers,
    "choice": Prior.choice,
}


def parse_model(text: str) -> Model:
    """The model that `text` describes. The text is read, never run.

    `low..high` is an even prior on the parameter's own scale, as on the dashboard's sliders.
    """
    if text.endswith(".json"):
        try:
            saved = json.loads(Path(text).read_bytes())
        except (OSError, ValueError, RecursionError) as error:
            raise InputError(f"Cannot read a model from {text!r}: {error}.") from error
        # What `occam simulate --json` and `occam elicit --json` print holds one.
        return model_from_dict(saved.get("model", saved) if isinstance(saved, dict) else saved)
    source = re.sub(rf"({_NUMBER})\.\.({_NUMBER})", r"between(\1, \2)", text.strip())
    try:
        return _model(ast.parse(source, mode="eval").body)
    except InputError:
        raise
    except (SyntaxError, ValueError, TypeError, RecursionError) as error:
        raise InputError(f"Cannot read the model {text!r}. Give {MODEL_HELP}.") from error


def parse_models(texts: list[str]) -> dict[str, Model]:
    """Models by name, from `NAME=MODEL` or `MODEL`, which is then its own name."""
    models = {}
    for text in texts:
        named = re.fullmatch(r"([^=(]+)=(.+)", text, re.DOTALL)
        name, source = (named[1].strip(), named[2]) if named else (text.strip(), text)
        if name in models:
            raise InputError(f"Two models are called {name!r}. Name them, as in 'sparse=ER'.")
        models[name] = parse_model(source)
    return models


def node_counts(text: str) -> Nodes:
    """An argparse type: "100", or "30x50" for the two sides of a two-mode network."""
    if not (match := re.fullmatch(r"(\d+)(?:[x×](\d+))?", text)):
        raise argparse.ArgumentTypeError(f"give a count, as in 100 or 30x50, not {text!r}")
    return (int(match[1]), int(match[2])) if match[2] else int(match[1])


def _model(node: ast.expr) -> Model:
    call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
    if call.args or not isinstance(call.func, ast.Name):
        raise ValueError("not a model with named parameters")
    family = FAMILIES_BY_ANY_NAME.get(call.func.id) or look_up(MODELS, call.func.id, "model")
    options = {str(word.arg): _value(word.value, family, word.arg) for word in call.keywords}
    return build_model(family, options)


def _value(node: ast.expr, family: type[Model], name: str | None) -> Any:
    owner = ast.unparse(node.func if isinstance(node, ast.Call) else node)
    if owner in FAMILIES_BY_ANY_NAME:
        return _model(node)
    if not isinstance(node, ast.Call):
        return ast.literal_eval(node)
    args = [ast.literal_eval(argument) for argument in node.args]
    options = {str(word.arg): ast.literal_eval(word.value) for word in node.keywords}
    if owner == "between":
        return look_up(family.parameters(), str(name), "parameter").between(*args)
    if owner == "Prior":
        return Prior(*args, **options)
    if owner.startswith("stats."):
        from scipy import stats

        distribution = getattr(stats, owner.removeprefix("stats."), None)
        if not isinstance(distribution, stats.rv_continuous | stats.rv_discrete):
            raise InputError(f"SciPy has no distribution called {owner!r}. Check its name.")
        return distribution(*args, **options)
    constructors: dict[str, Any] = {f"Prior.{key}": make for key, make in _CONSTRUCTORS.items()}
    return look_up(constructors, owner, "prior")(*args, **options)
