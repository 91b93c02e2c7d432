"""Finished pieces of a long run, kept on disk so that an interrupted run need not redo them."""

import json
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from occam_core.errors import InputError

_HEADER = b'{"occam journal": 1}'
_lock = threading.Lock()


def open_journal(path: Path) -> dict[str, Any]:
    """The entries so far, by key. Starts the file if there is none, and never takes another's."""
    try:
        path.touch(0o600)
        header, *lines = path.read_bytes().split(b"\n")
        if not header and not lines:
            _append(path, _HEADER)
        elif header != _HEADER:
            raise InputError(f"{path} exists and is not a checkpoint. Choose another path.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another path.") from error
    entries = {}
    for line in lines:
        # An interruption can cut a line short. That piece is simply done again.
        with suppress(ValueError, TypeError):
            key, entry = json.loads(line)
            entries[key] = entry
    return entries


def add_entry(path: Path, key: str, entry: Any) -> None:
    """Put an entry on the disk before returning."""
    _append(path, b"\n" + json.dumps([key, entry]).encode())


def _append(path: Path, line: bytes) -> None:
    # Without O_CREAT, a straggler cannot bring back a journal that its finished run has removed.
    with _lock, suppress(FileNotFoundError), os.fdopen(os.open(path, os.O_WRONLY), "ab") as file:
        file.write(line)
        file.flush()
        os.fsync(file.fileno())
