"""Write a user's file so that an interruption never leaves half of one."""

import os
import uuid
from pathlib import Path

from occam_core.errors import InputError


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Afterwards `path` holds either all of `content` or what it held before."""
    target = Path(path).resolve()
    draft = target.parent / f".{uuid.uuid4().hex}.draft"
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another path.") from error
    finally:
        if draft.exists():
            draft.unlink()
