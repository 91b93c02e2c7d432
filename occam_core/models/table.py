"""The families of generative models, and models as JSON."""

import dataclasses
from typing import Any

from occam_core.errors import InputError, look_up
from occam_core.models.barabasi_albert import BarabasiAlbert
from occam_core.models.block_model import BlockModel
from occam_core.models.concordance import Concordance
from occam_core.models.degree_corrected import DegreeCorrectedBlockModel
from occam_core.models.erdos_renyi import ErdosRenyi
from occam_core.models.geometric import RandomGeometric
from occam_core.models.graphon import Graphon
from occam_core.models.holme_kim import HolmeKim
from occam_core.models.model import Model, check_model
from occam_core.models.prior import Prior
from occam_core.models.watts_strogatz import WattsStrogatz

# Each can be called with no arguments, for its default priors.
MODELS: dict[str, type[Model]] = {
    "ER": ErdosRenyi,
    "SBM": BlockModel,
    "BA": BarabasiAlbert,
    "WS": WattsStrogatz,
    "HK": HolmeKim,
    "RGG": RandomGeometric,
    "DCSBM": DegreeCorrectedBlockModel,
}
DEFAULT_MODELS = ("ER", "SBM", "BA")

# These also are saved by name, but are built from another model or from a network.
_SAVED = MODELS | {"Concordance": Concordance, "Graphon": Graphon}
FAMILIES_BY_ANY_NAME = _SAVED | {family.__name__: family for family in _SAVED.values()}


def family_of(model: Model) -> str:
    """The short name of a model's family, such as "ER"."""
    names = {family: name for name, family in _SAVED.items()}
    return names.get(type(model), type(model).__name__)


def model_to_dict(model: Model) -> dict[str, Any]:
    """`model` as JSON data, which `model_from_dict` reads."""
    given = {
        field.name: _encode(value)
        for field in dataclasses.fields(check_model(model))
        if (value := getattr(model, field.name)) != field.default
    }
    return {"family": family_of(model), **given}


def model_from_dict(data: Any) -> Model:
    """The model that `model_to_dict` saved."""
    if not isinstance(data, dict) or "family" not in data:
        raise InputError('A saved model names its family, as in {"family": "ER"}.')
    options = {name: _decode(value) for name, value in data.items() if name != "family"}
    return build_model(look_up(_SAVED, data["family"], "model"), options)


def build_model(family: type[Model], options: dict[str, Any]) -> Model:
    """`family(**options)`, with a plain message for an unknown or a missing option."""
    fields = {field.name: field for field in dataclasses.fields(family)}
    for name in options:
        look_up(fields, name, f"{family.__name__} parameter")
    for name, field in fields.items():
        if field.default is dataclasses.MISSING and name not in options:
            raise InputError(f"{family.__name__} needs {name!r}. Give it.")
    return family(**options)


def _encode(value: Any) -> Any:
    if isinstance(value, Model):
        return model_to_dict(value)
    if isinstance(value, Prior):
        # JSON has no infinity, and some of SciPy's distributions take it.
        args = [x if abs(x) < float("inf") else str(x) for x in value.args]
        return args[0] if value.name == "fixed" else {"prior": value.name, "args": args}
    return [_encode(item) for item in value] if isinstance(value, tuple) else value


def _decode(value: Any) -> Any:
    if isinstance(value, dict) and isinstance(args := value.get("args"), list):
        numbers = tuple(float(x) if x in ("inf", "-inf") else x for x in args)
        return Prior(str(value.get("prior")), numbers)
    return model_from_dict(value) if isinstance(value, dict) and "family" in value else value
