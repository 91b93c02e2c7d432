"""The Cohort page's controls."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import streamlit as st

from occam_core.errors import InputError
from occam_core.io.collection import gather
from occam_core.io.example_cohort import example_cohort
from occam_core.io.files import File
from occam_core.io.groups import suggest_groups
from occam_core.io.read import read_network
from occam_core.report.cohort import CohortQuestion
from occam_core.ui import state
from occam_core.ui.text import note
from occam_core.ui.uploader import uploader

_METHODS = {"evidence": "Which explains each network?", "compare": "Which reproduces its features?"}
_NETWORKS_TO_PEEK_AT = 5


@dataclass(frozen=True)
class Files:
    """What the visitor uploaded. The uploaders empty on a page switch, and this does not."""

    networks: tuple[File, ...] = field(default_factory=lambda: tuple(example_cohort()))
    nodes: File | None = None
    subjects: File | None = None
    is_example: bool = True

    @cached_property
    def digest(self) -> str:
        files = (*self.networks, self.nodes, self.subjects)
        hashes = [file and (file.name, hashlib.sha256(file.data).digest()) for file in files]
        return hashlib.sha256(ascii(hashes).encode()).hexdigest()

    @cached_property
    def groupings(self) -> list[str]:
        """The attributes that look like groups in the first network that can be read."""
        for member in gather(self.networks, self.nodes).members[:_NETWORKS_TO_PEEK_AT]:
            with suppress(InputError):
                table = member.nodes.open() if member.nodes else None
                return suggest_groups(read_network(member.network.open(), table))
        return []


def ask_files() -> Files:
    held = state.cache("cohort")
    if "files" not in held:
        held["files"] = Files()
    is_folder = st.session_state.get("cohort-folder", False)
    uploader(
        "Your networks",
        "cohort-networks",
        _take_networks,
        accept_multiple_files="directory" if is_folder else True,
        help="Many files, or a zip of them. scan1_nodes.csv goes with scan1_edges.csv.",
    )
    files = held["files"]
    with st.container(gap="xsmall"):
        note(
            "Showing 24 synthetic networks."
            if files.is_example
            else f"Files: {len(files.networks):,}."
        )
        st.checkbox("Choose a whole folder", key="cohort-folder")
    with st.popover("Node and subject tables", width="stretch", disabled=files.is_example):
        for role, label in [
            ("nodes", "One node table for all the networks"),
            ("subjects", "Subjects: a row for each network, with its file's name"),
        ]:
            uploader(label, f"cohort-{role}", partial(_take_table, role))
            if table := getattr(files, role):
                note(f"Using {table.name}.")
    return files


def _take_networks() -> None:
    held = state.cache("cohort")
    networks = tuple(
        File(file.name, file.getvalue()) for file in st.session_state["cohort-networks"]
    )
    held["files"] = (
        replace(held["files"], networks=networks, is_example=False) if networks else Files()
    )


def _take_table(role: str) -> None:
    held, file = state.cache("cohort"), st.session_state[f"cohort-{role}"]
    held["files"] = replace(held["files"], **{role: file and File(file.name, file.getvalue())})


def ask_question(files: Files) -> dict[str, Any]:
    """The options of `score_cohort`, but for the files."""
    kept: dict[str, Any] = {"persist_state": "session"}
    method = st.radio(
        "Ask of the models",
        list(_METHODS),
        format_func=_METHODS.__getitem__,
        key="cohort-method",
        **kept,
    )
    question = CohortQuestion(method)
    if method == "evidence":
        choices = files.groupings
        key = state.key("cohort-groups", *choices)
        groups = st.multiselect("Groupings to test", choices, choices, key=key, **kept)
        paper_view = st.toggle(
            "The paper's models only",
            help="Erdős–Rényi, independent edges and rank-1 blocks. Much quicker, but rank-1 "
            "blocks cannot see communities.",
            key="cohort-paper",
            **kept,
        )
        infer_blocks = st.toggle(
            "Look for hidden blocks too",
            help="Slower. With no grouping to test, they are always looked for.",
            key="cohort-hidden",
            **kept,
        )
        question = CohortQuestion(method, tuple(groups), paper_view, infer_blocks)
    with st.expander("Weighted networks"):
        percent = st.number_input(
            "Keep the strongest ties, up to this percentage of pairs",
            0.01,
            100.0,
            None,
            1.0,
            placeholder="Keep every tie",
            key="cohort-density",
            **kept,
        )
    return question.options() | ({"reading": {"density": percent / 100}} if percent else {})
