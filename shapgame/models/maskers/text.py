"""The words of a text as players."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from shapgame.errors import InputError, InputTypeError
from shapgame.exact.vector import Array
from shapgame.models.maskers.base import Masker
from shapgame.models.maskers.sources import TextSource
from shapgame.wording import quoted

# Chinese and Japanese have no spaces, so each character stands alone. Letters are whatever is not
# space or punctuation, since \w would cut words at combining marks and leave out emoji.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_PUNCTUATION = r"!-/:-@\[-^`{-~¡«»¿\u0964\u2010-\u2027\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f"
_LETTERS = rf"[^\s{_PUNCTUATION}{_UNSPACED}]+"
_WORD = rf"[{_UNSPACED}]|{_LETTERS}(?:(?:['’-]|(?<=\d)[.,](?=\d)){_LETTERS})*"


class Words(Masker):
    """Makes each word of a text a player. The model takes a list of strings.

    Punctuation belongs to nobody and always stays. With every word present, the model gets the
    text exactly as it was given.

    Parameters
    ----------
    replacement : str
        What stands in for an absent word, such as "[MASK]". By default the word is left out.
    pattern : str, optional
        A regular expression whose matches are the players, in place of words.

    Examples
    --------
    >>> import shapgame as sg
    >>> e = sg.explain(lambda texts: [t.count("good") for t in texts], "A good film.", sg.Words())
    >>> e.feature_names, e.values
    (['A', 'good', 'film'], array([[0., 1., 0.]]))
    """

    name = "words"
    batch_size = 64

    def __init__(self, replacement: str = "", pattern: str | None = None) -> None:
        if not isinstance(replacement, str):
            raise InputTypeError(f"replacement must be text, not {quoted(replacement)}.")
        try:
            self.replacement, self.pattern = replacement, re.compile(pattern or _WORD)
        except (re.error, TypeError) as error:
            raise InputError(f"{quoted(pattern)} is not a regular expression: {error}.") from None

    def split(self, inputs: Any) -> list[TextSource]:
        if hasattr(inputs, "columns"):
            raise InputTypeError("Words explains a text or a list of texts. Pass one column.")
        several = isinstance(inputs, Iterable) and not isinstance(inputs, str | bytes)
        sources = []
        for row, text in enumerate(inputs if several else [inputs]):
            if not isinstance(text, str):
                raise InputTypeError(f"Words explains texts, and row {row} is {quoted(text)}.")
            spans = tuple(match.span() for match in self.pattern.finditer(text) if match.group())
            sources.append(TextSource(str(text), spans))
        return sources

    def players(self, x: TextSource) -> Sequence[str]:
        return x.players

    def mask(self, x: TextSource, present: Array) -> list[str]:
        starts = [start for start, _ in x.spans] + [len(x.text)]
        kept, dropped = [], []
        for (start, stop), following in zip(x.spans, starts[1:], strict=True):
            gap = x.text[stop:following]
            # A word that goes takes its spaces along, unless they keep its neighbours apart.
            tidy = not self.replacement and not x.text[max(start - 1, 0) : start].strip()
            kept.append(x.text[start:following])
            dropped.append(gap.lstrip(" ") if tidy else self.replacement + gap)
        pieces = np.where(present, np.array(kept, dtype=object), np.array(dropped, dtype=object))
        return [x.text[: starts[0]] + "".join(row) for row in pieces.tolist()]
