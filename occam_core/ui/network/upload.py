"""A visitor's file, the choices made about it, and what came of reading it."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import chain
from typing import Any
from uuid import uuid4

from occam_core.errors import InputError
from occam_core.io.files import File
from occam_core.io.network import Network
from occam_core.io.options import ChoiceNeededError
from occam_core.io.read import import_network
from occam_core.io.simplify import needs_threshold
from occam_core.ui import state

# Each choice voids those after it: another sheet has other columns, and those other weights.
_IN_ORDER = (
    ("format", "member"),
    ("sheet", "variable"),
    ("delimiter", "layout"),
    ("header", "labels"),
    ("source", "target", "weight", "blanks"),
    ("threshold",),
)


@dataclass
class Upload:
    """`read` is the latest network that the file gave, and `error` why the latest try gave none.

    `beside` is the visitor's network when this was last touched. Once a study file or an example
    has replaced that, the upload is forgotten. The token and the counts renew its widgets.
    """

    file: File
    beside: Network
    nodes: File | None = None
    options: dict[str, Any] = field(default_factory=dict)
    read: Network | None = None
    error: InputError | None = None
    is_stale: bool = True
    n_tries: int = 0
    n_removals: int = 0
    previous: Upload | None = None
    token: str = field(default_factory=lambda: uuid4().hex)

    def choose(self, **choices: Any) -> None:
        """Change reading options; None hands one back to the reader."""
        for rank, names in enumerate(_IN_ORDER):
            if not choices.keys().isdisjoint(names):
                choices = dict.fromkeys(chain(*_IN_ORDER[rank + 1 :])) | choices
        options = self.options | ({"sides": None} if "two_mode" in choices else {}) | choices
        self.options = {name: value for name, value in options.items() if value is not None}
        self.is_stale = True

    def take_nodes(self, nodes: File | None) -> None:
        self.nodes, self.n_removals = nodes, self.n_removals + (nodes is None)
        self.choose(node_id=None)

    def load(self) -> None:
        """Read the file, and make it the visitor's network unless something stands in the way."""
        try:
            self.read, self.error = import_network(self.file, self.nodes, **self.options), None
        except InputError as error:
            # Its traceback would keep everything that was read alive.
            error.__cause__ = error.__context__ = None
            self.error = error.with_traceback(None)
        if self.read and not self.error and not self.wants_threshold:
            state.set_network(self.read)
            self.beside, self.previous = self.read, None
        # Last, since a newer run of the page ends this one wherever it next touches the state.
        self.is_stale, self.n_tries = False, self.n_tries + 1

    @property
    def question(self) -> ChoiceNeededError | None:
        return self.error if isinstance(self.error, ChoiceNeededError) else None

    @property
    def wants_threshold(self) -> bool:
        return not self.error and self.read is not None and needs_threshold(self.read.graph)


def current_upload() -> Upload | None:
    """The visitor's latest file, unless another network has since taken its place."""
    upload = state.cache("upload").get("latest")
    if upload and upload.beside is not state.network():
        upload = state.cache("upload")["latest"] = None
    return upload


def start_upload(file: File) -> None:
    """Begin on a new file. Until it is read, the one before can be gone back to."""
    before = current_upload()
    previous = before if before is None or before.read is before.beside else before.previous
    state.cache("upload")["latest"] = Upload(file, state.network(), previous=previous)


def abandon_upload() -> None:
    """Give up on a file that did not load, and keep the network from before."""
    if upload := current_upload():
        state.cache("upload")["latest"] = upload.previous
