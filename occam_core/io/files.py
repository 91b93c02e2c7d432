"""A file's bytes, from disk or from memory, unpacked within the limits."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple, TypeAlias

from occam_core.errors import InputError
from occam_core.io.limits import check_size
from occam_core.io.options import ChoiceNeededError

FileLike: TypeAlias = str | os.PathLike[str] | tuple[str, bytes]
ENCODINGS = ("windows-1252", "utf-16", "mac-roman", "utf-8")


class File(NamedTuple):
    """A file in memory. The name hints at the format, and is never opened."""

    name: str
    data: bytes

    @property
    def suffix(self) -> str:
        return "." + self.name.lower().rpartition(".")[2] if "." in self.name else ""

    def text(self, encoding: str | None) -> str:
        try:
            return self.data.decode(encoding or "utf-8").removeprefix("\ufeff")
        except UnicodeError as error:
            reason = (
                f"{self.name!r} is not {encoding or 'UTF-8'} text; it may have another encoding."
            )
            raise ChoiceNeededError(reason, "encoding", ENCODINGS) from error
        except LookupError as error:
            raise ChoiceNeededError(
                f"{encoding!r} is no encoding.", "encoding", ENCODINGS
            ) from error

    def utf8(self, encoding: str | None) -> bytes:
        """The text in UTF-8. A large file of plain ASCII is not copied."""
        if (encoding or "utf-8").lower() == "utf-8" and self.data.isascii():
            return self.data
        data = self.text(encoding).encode()
        check_size(len(data), "bytes")
        return data


def open_file(file: FileLike) -> File:
    """Load a path, or accept a (name, bytes) pair."""
    match file:
        case (str(name), bytes(data)):
            check_size(len(data), "bytes")
            return File(name, data)
        case str() | os.PathLike():
            path = Path(file)
            try:
                check_size(path.stat().st_size, "bytes")
                return File(path.name, path.read_bytes())
            except OSError as error:
                raise InputError(
                    f"Cannot open {str(path)[:200]!r}: {error.strerror}. Check the path."
                ) from error
    raise InputError(f"Give a path or a (name, bytes) pair, not {type(file).__name__}.")
