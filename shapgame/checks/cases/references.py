"""Noticing, from what a rule's code names, that running it on unknowns would not show all it does.

A draw from a global generator changes its state, whoever makes it. But a generator of the rule's
own, or the clock, leaves no such trace, and an unknown cannot tell that its type was asked for.
"""

import builtins
import datetime
import inspect
import os
import random
import secrets
import sys
import sysconfig
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import BuiltinMethodType, CodeType, MethodType
from typing import Any

import numpy as np
import sympy

TESTS_TYPES = "tests a type, and so may treat numbers otherwise than unknowns"


def global_random_states() -> tuple[Any, ...]:
    """Return the states of Python's and numpy's global generators, in a form that compares."""
    _, words, *position = np.random.get_state()  # noqa: NPY002
    return random.getstate(), np.asarray(words).tobytes(), position


def _is_source(item: object) -> bool:
    """Whether an object is a generator or a clock, or a function or module that offers one."""
    generators = (random.Random, np.random.Generator, np.random.RandomState, np.random.BitGenerator)
    others = (
        random, np.random, np.random.default_rng, secrets, os.urandom, uuid.uuid4,
        time, datetime.datetime, datetime.date,
    )  # fmt: skip
    kind = item if isinstance(item, type) else type(item)
    return issubclass(kind, generators) or any(item is other for other in others)


def _names(code: CodeType) -> set[str]:
    """Return the globals, attributes and imports that code names, inner functions included."""
    inner = (_names(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


def _used_by(function: Any) -> Iterator[object]:
    """Yield a function's defaults and closure, and whatever its names may stand for."""
    names = _names(function.__code__)
    used = [function.__defaults__, function.__kwdefaults__]
    used += [function.__globals__.get(name, getattr(builtins, name, None)) for name in names]
    used += [sys.modules.get(name) for name in names]  # for an import inside the function
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # the variable has no value yet
            used.append(cell.cell_contents)
    yield from used
    for owner in filter(inspect.ismodule, used):  # as in `np.random` or `helpers.noise`
        yield from (vars(owner).get(name) for name in names)


def _package(module_name: object) -> str:
    return str(module_name).partition(".")[0]


def _is_library(module_name: Any, own_package: str) -> bool:
    """Whether a module is a library's, which mentions chance where a rule never reaches."""
    package = _package(module_name)
    if package == "shapgame" or package in sys.stdlib_module_names:
        return True
    path = getattr(sys.modules.get(module_name), "__file__", None) or ""
    return package != own_package and path.startswith(sysconfig.get_path("purelib"))


def _parts(item: Any, own_package: str) -> Iterator[object]:
    """Yield the objects that calling or reading `item` may lead to."""
    if isinstance(item, dict):
        yield from item.values()
    elif isinstance(item, list | tuple):
        yield from item
    elif isinstance(item, partial):
        yield from (item.func, item.args, item.keywords)
    elif isinstance(item, MethodType | BuiltinMethodType | staticmethod | classmethod):
        yield from (getattr(item, "__self__", None), getattr(item, "__func__", None))
    elif inspect.isfunction(item):
        yield vars(item)  # a decorator keeps the function that it wraps here
        if not _is_library(item.__globals__.get("__name__"), own_package):
            yield from _used_by(item)
    elif inspect.isclass(item):
        if not _is_library(item.__module__, own_package):
            yield from (*vars(item).values(), *item.__bases__)
    elif not inspect.ismodule(item):
        yield from (type(item), getattr(item, "__dict__", None))


def _reachable(rule: object) -> Iterator[object]:
    """Yield a rule, and every helper and object that it names outside the libraries."""
    own_package = _package(getattr(rule, "__module__", None))
    waiting: list[object] = [rule]
    seen: dict[int, object] = {}  # the objects are kept alive, so that no other takes their id
    while waiting:
        item = waiting.pop()
        if not isinstance(item, str | int | float) and id(item) not in seen:
            yield item
            seen[id(item)] = item
            waiting.extend(_parts(item, own_package))


def refers_to_chance(rule: object) -> bool:
    """Whether a rule, or any helper or object that it names, holds a generator or a clock."""
    return any(map(_is_source, _reachable(rule)))


def refers_to_types(rule: object) -> bool:
    """Whether a rule or its helpers name a way to tell an unknown from a number."""
    ways = (isinstance, type, sympy.SympifyError)
    return any(item is way for item in _reachable(rule) for way in ways)
