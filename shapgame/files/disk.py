"""Bytes from and to disk, within limits and without losing the old file."""

import codecs
import errno
import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from shapgame.errors import (
    FileError,
    InputError,
    InputTypeError,
    LimitError,
    MissingFileError,
    ShapgameError,
)
from shapgame.wording import quoted

PathLike: TypeAlias = str | os.PathLike[str]

MAX_BYTES = 256 * 2**20
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# One code page of single bytes only: a table has too few words to tell them apart, and with
# Windows-1250 or 1251 on this list, the amounts £5 and €5 are taken for letters.
_LEGACY = ["cp1252", "cp932", "gb18030", "cp949", "big5"]


def check_size(size: int, what: str) -> None:
    """Refuse more bytes than a game file may hold."""
    if size > MAX_BYTES:
        raise LimitError(
            f"{what} is past the limit of {MAX_BYTES >> 20} MiB. Keep a table this large in a "
            "numpy array, and use Game.from_array."
        )


@contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Put the file's name before any message, and make a system error one of ours."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(
            f"Expected a path, not {type(path).__name__}. For text, use parse_game."
        )
    name = "standard input" if path == "-" else os.fspath(path)
    try:
        yield
    except ShapgameError as error:
        raise type(error)(f"{name}: {error}") from None
    except OSError as error:
        kind = MissingFileError if isinstance(error, FileNotFoundError) else FileError
        raise kind(f"{name}: {error.strerror or error}.") from None


def read_bytes(path: PathLike) -> bytes:
    """Read a file, or standard input for "-"."""
    if path == "-":
        if sys.stdin is None:
            raise FileError("It is closed. Give the name of a file, or pipe one in.")
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
    else:
        size = os.stat(path).st_size
        check_size(size, "The file")
        with open(path, "rb") as file:
            data = file.read(size or MAX_BYTES + 1)  # a pipe has no size
    check_size(len(data), "The input")
    return data


def detect_encoding(data: bytes) -> str:
    """Return the likeliest of the common encodings."""
    import chardet

    examined = 10_000 if data.isascii() else len(data)  # the one telling letter may come last
    encoding = chardet.detect(
        data, include_encodings=_UNICODE + _LEGACY, max_bytes=examined, compat_names=False
    )["encoding"]
    if encoding is None:
        raise InputError("This is not a text file. Save it as CSV in UTF-8, or as .xlsx.")
    return encoding


def is_unicode(encoding: str) -> bool:
    """Whether a detected encoding is sure, where that of a legacy file is a guess."""
    return encoding.startswith(("ascii", "utf"))


def expect_encoding(encoding: str | None) -> None:
    """Refuse an `encoding` argument that names no text encoding."""
    try:
        if encoding is not None:
            "".encode(codecs.lookup(encoding).name)
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"There is no encoding {quoted(encoding)}. Use a name such as utf-8, cp1252 or gbk."
        ) from None


def decode(data: bytes, encoding: str | None = None) -> str:
    """Turn a text file's bytes into text, in the given encoding or else the likeliest."""
    expect_encoding(encoding)
    encoding = encoding or detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"line {line}: this is not {encoding} text. Name its encoding with encoding= or "
            "--encoding, or save it as UTF-8."
        ) from None


def write_bytes(path: PathLike, data: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole."""
    target = Path(path).resolve()  # write through a link, not over it
    if target.exists():
        # Renaming over a file needs only the folder's permission, so the file's is checked here.
        if not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise PermissionError(errno.EACCES, "The file is read-only, so it is left as it is")
        if not target.is_file():
            raise FileError("This is not an ordinary file. Give the name of one.")
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
