"""Lists of numbers as people type them: `5, 3, 2`, `[0,5; 0,3]`, `A=5, B=3`."""

import re
from itertools import pairwise

from shapgame.errors import InputError
from shapgame.exact.numerals import Mark
from shapgame.wording import quoted

_BRACKETED = re.compile(r"(?:(?:c|np\.array|array)?\(|[\[{])(.*)[)\]}]", re.DOTALL)
_TIGHT = re.compile(r"\d+,\d+")  # a comma with no space after it
_NAMED = re.compile(r"(.+)[=:](.+)", re.DOTALL)


def _one_or_two(text: str) -> InputError:
    return InputError(
        f"{quoted(text)} could be one number or two. Put semicolons between the numbers, or write "
        "them with a decimal point and no thousands mark."
    )


def _split(text: str, decimal: Mark | None, count: int | None) -> list[str]:
    if ";" in text or "\t" in text:
        return re.split(r" *;\s*|\t", text)
    if "," not in text:
        return re.split(r"(?<![=:\s])\s+(?![=:%\s])", text)
    at_every_comma = text.split(",")
    if len(at_every_comma) == count or not (tight := _TIGHT.search(text)):
        return at_every_comma
    at_spaces = re.split(r",\s" if re.search(r",\s", text) else r"\s+", text)
    if len(at_spaces) == 1 and decimal != ",":
        return at_every_comma
    if decimal and len(at_spaces) > 1:
        return at_spaces
    # Only a space can part the numbers if the count says so, or if no comma has one after it.
    if len(at_spaces) > 1 and (count is not None or not re.search(r",\s|/", text)):
        return at_spaces
    raise _one_or_two(tight[0])


def split_list(text: str, decimal: Mark | None = None, count: int | None = None) -> list[str]:
    """Split a typed list into its items. `count` is how many there should be, if that is known.

    Examples
    --------
    >>> split_list("[5,3,2]"), split_list("0,5; 1"), split_list("0,5, 1", count=2)
    (['5', '3', '2'], ['0,5', '1'], ['0,5', '1'])
    """
    text = text.strip()
    for _ in range(2):  # as in array([5, 3])
        if bracketed := _BRACKETED.fullmatch(text):
            text = bracketed[1].strip()
    items = [item.strip() for item in _split(text.rstrip(",;"), decimal, count)]
    for before, item in pairwise(items):
        if re.fullmatch(r"0\d+(?:\.\d+)?", item) and before[-1:].isdigit():  # 1,000 or 1 000
            raise _one_or_two(f"{before},{item}" if "," in text else f"{before} {item}")
    return items


def split_names(items: list[str]) -> tuple[list[str], list[str]]:
    """Part items such as `A=5` into names and numbers. A name is empty where there is none."""
    pairs = [_NAMED.fullmatch(item) for item in items]
    names = [pair[1].strip() if pair else "" for pair in pairs]
    numbers = [pair[2].strip() if pair else item for pair, item in zip(pairs, items, strict=True)]
    return names, numbers
