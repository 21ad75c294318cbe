"""Keeping slow build products in .cache/, under a key of everything they depend on."""

import hashlib
import shutil
import sys
import tempfile
from collections.abc import Callable
from importlib.metadata import distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / ".cache" / "site"


def digest(*parts: str | Path) -> str:
    """Hash texts, and the names and contents of files."""
    total = hashlib.sha256()
    for part in parts:
        content = part.read_bytes() if isinstance(part, Path) else b""
        total.update(hashlib.sha256(str(part).encode() + b"\0" + content).digest())
    return total.hexdigest()[:20]


def library_key() -> str:
    """Hash all that a computed result depends on: our source, Python and every package."""
    files = (ROOT / "shapgame").rglob("*")
    source = sorted(f for f in files if f.is_file() and "__pycache__" not in f.parts)
    installed = sorted(f"{package.name} {package.version}" for package in distributions())
    return digest(sys.version, *installed, ROOT / "pyproject.toml", *source)


def cached(name: str, key: str, make: Callable[[Path], object]) -> Path:
    """Return the folder that `make` fills for this key. It replaces the folder of any other key."""
    folder = CACHE / name / key
    if not folder.is_dir():
        shutil.rmtree(folder.parent, ignore_errors=True)
        folder.parent.mkdir(parents=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            draft = Path(scratch) / key
            draft.mkdir()
            make(draft)
            draft.rename(folder)  # only a finished product ever has the key's name
    return folder
