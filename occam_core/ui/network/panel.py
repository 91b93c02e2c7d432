"""The sidebar's uploader and examples, which every page shares."""

from functools import partial

import streamlit as st

from occam_core.io.examples import EXAMPLES, example_of, load_example
from occam_core.io.files import File
from occam_core.io.network import Network
from occam_core.io.options import OPTIONS
from occam_core.ui import state
from occam_core.ui.network.corrections import corrections, describe_choice
from occam_core.ui.network.threshold import threshold_controls
from occam_core.ui.network.upload import Upload, abandon_upload, current_upload, start_upload
from occam_core.ui.text import note, show_error, verdict
from occam_core.ui.uploader import uploader

_FORMATS = (
    "An edge list or a matrix (CSV, text or Excel), GraphML, GML, GEXF, Pajek, UCINET DL, Matrix "
    "Market, JSON, NumPy or MATLAB; zipped or not. It never leaves the computer that runs Occam."
)


def network_panel() -> Network | None:
    """Draw the panel, and return the visitor's network.

    None means that the panel is asking about a file, so the page should show no verdict.
    """
    upload = current_upload()
    with st.sidebar.container(gap="small", key="occam-network-panel"):
        key = state.key("network-file", state.cache("upload").get("cleared", 0))
        uploader("Your network", key, partial(_take_file, key), help=_FORMATS)
        # Always one element here, so that the controls below keep their place.
        with st.container(gap="xsmall"):
            if upload and upload.is_stale:
                with st.spinner("Reading the file"):
                    upload.load()
            if upload:
                _outcome(upload)
        _examples()
        with st.container(horizontal=True, gap="xsmall"):
            with st.popover("Import summary", key="network-summary"):
                _summary(upload)
            with st.popover("Paste", key="network-paste", on_change="rerun"):
                _paste_box()
    if upload and (upload.question or upload.wants_threshold):
        _ask(upload)
        return None
    return state.network()


def _take_file(key: str) -> None:
    if uploaded := st.session_state[key]:
        start_upload(File(uploaded.name, uploaded.getvalue()))
    elif (upload := current_upload()) and upload.read is not upload.beside:
        abandon_upload()


def _clear_uploader() -> None:
    state.cache("upload")["cleared"] = state.cache("upload").get("cleared", 0) + 1


def _give_up() -> None:
    abandon_upload()
    _clear_uploader()


def _outcome(upload: Upload) -> None:
    """What came of the file, in plain view, and the way to add a node table to it."""
    if upload.error and not upload.question:
        show_error(f"{upload.error} Still showing {state.network().name}.")
    elif upload.read and not upload.error:
        note(next((s for s in upload.read.summary if s.startswith("Read")), upload.read.summary[0]))
    if not upload.read:
        return
    with st.container(horizontal=True, gap="xsmall"):
        with st.popover("Node table", key="network-nodes"), st.container(width=360):
            key = state.key("network-nodes", upload.token, upload.n_removals)
            label = "A row for each node: its id, then its groups or other attributes"
            uploader(label, key, partial(_take_nodes, upload, key))
            if upload.nodes:
                note(f"Using {upload.nodes.name}.")
                st.button("Remove the node table", on_click=upload.take_nodes, args=[None])
        if upload.read.unthresholded and not upload.wants_threshold:
            popover = st.popover("Threshold", key="network-threshold", on_change="rerun")
            if popover.open:
                with popover, st.container(width=660):
                    threshold_controls(upload, upload.read.unthresholded)


def _take_nodes(upload: Upload, key: str) -> None:
    uploaded = st.session_state[key]
    upload.take_nodes(File(uploaded.name, uploaded.getvalue()) if uploaded else None)


def _examples() -> None:
    name, settings = example_of(state.network())
    # After an upload this is another widget. Were it only emptied, a message already on its way
    # from the browser would choose the old example again, and the upload would be lost.
    key = state.key("network-example", name is None)
    st.session_state[key] = name
    st.selectbox(
        "Or an example",
        list(EXAMPLES),
        index=None,
        format_func=lambda choice: EXAMPLES[choice].label,
        placeholder="Choose an example",
        key=key,
        on_change=_take_example,
        args=[key, (name, settings)],
    )
    for setting, knob in EXAMPLES[name].knobs.items() if name else ():
        st.session_state[f"network-{setting}"] = settings[setting]
        st.slider(
            knob.label,
            0.0,
            1.0,
            step=0.02,
            help=knob.explanation,
            key=f"network-{setting}",
            on_change=_take_example,
            args=[key, (name, settings)],
        )


def _take_example(key: str, drawn_with: tuple[str | None, dict[str, float]]) -> None:
    if name := st.session_state.get(key):
        knobs = EXAMPLES[name].knobs
        settings = {k: st.session_state.get(f"network-{k}", knobs[k].default) for k in knobs}
        # Streamlit takes a late repeat of a widget that is gone for a change.
        if (name, settings) == drawn_with:
            return
        state.cache("upload").pop("latest", None)
        state.set_network(load_example(name, **settings))
        _clear_uploader()


def _summary(upload: Upload | None) -> None:
    shown = upload.read if upload else state.network()
    with st.container(width=660, gap="small"):
        with st.container(gap=None):
            for sentence in shown.summary if shown else ["The file has not been read."]:
                note(sentence)
        if upload:
            corrections(upload)


def _paste_box() -> None:
    def take() -> None:
        start_upload(File("Pasted text", st.session_state["network-text"].encode(errors="replace")))
        _clear_uploader()
        st.session_state["network-paste"] = False

    with st.form("network-paste-form", border=False, width=420):
        st.text_area(
            "Cells copied from a spreadsheet, or the text of a network file",
            placeholder="Ann, Bob\nBob, Cai\nCai, Ann",
            height=180,
            key="network-text",
        )
        st.form_submit_button("Read it", type="primary", on_click=take)


def _ask(upload: Upload) -> None:
    """Put the open question where the verdict would be."""
    if question := upload.question:
        verdict(question.reason, [f"One choice is needed to read {upload.file.name}."])
        key = state.key("network-question", upload.token, upload.n_tries)
        st.selectbox(
            OPTIONS[question.option]["label"],
            question.choices,
            index=None,
            format_func=lambda choice: describe_choice(question.option, choice),
            width=420,
            key=key,
            on_change=lambda: upload.choose(**{question.option: st.session_state[key]}),
        )
    elif upload.read and upload.read.unthresholded:
        verdict(
            "The matrix is full of weights. Which ties are strong enough to count?",
            ["The models see only whether a tie exists, so keeping them all hides the pattern."],
        )
        with st.container(width=800):
            threshold_controls(upload, upload.read.unthresholded)
    if upload.read is not upload.beside or upload.question:
        st.button("Keep the previous network", on_click=_give_up)
