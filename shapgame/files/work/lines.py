"""The lines outside tables: results such as `A = 6.5`, a working's own sentences, and remarks."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import zip_longest
from typing import Any

from shapgame.display import Heading, Paragraph, markdown, text
from shapgame.errors import InputError, ShapgameError
from shapgame.files.grid import is_number
from shapgame.files.markup import strip_markup
from shapgame.files.work.headings import Label, Labels
from shapgame.files.work.rows import FiledCell
from shapgame.teaching.forms import ELISION
from shapgame.teaching.model.arithmetic import is_numeral, plain_arithmetic
from shapgame.teaching.model.kinds import COALITION, PLAYER, Numbers, Words, listed_parts
from shapgame.teaching.model.layout import Grid, cells_in, filled
from shapgame.teaching.model.places import Place
from shapgame.teaching.model.steps import Cell
from shapgame.wording import listed, quoted

_LONGEST = 2_000  # characters of a line
_SLOT = "\ue001"
_DECORATION = re.compile(r"^[#>*•\s]+(?=\S)|^- |\*\*|(?<!\\)\$(?![\d.,]+(?:\s|$))|[.;]$")
_LEAD_IN = re.compile(r"^(?:so|thus|hence|therefore|then|answers?:|results?:),? ", re.IGNORECASE)
_VERB = re.compile(r" ?(?:[=＝≈:：]|\\approx| (?:gets|pays|receives|is|are|has) )+ ?")
_NEXT = re.compile(r"(?:[,;] ?| and )(?=(?:[^\W\d]|\\)(?:[^,;=()]|\([^()]*\))*[=≈])")
_ELISION = re.compile(re.escape(ELISION).replace(r"\{\}", r"[\w,]+"))
_ECHO = re.compile(r"Read an? [^=]*\.")  # the command's account of the game that it read

# The numbers of a title: Homework 3, Week 2.1, Student ID: 12345, 2026-01-02.
_TITLE_PART = re.compile(
    r"\b(?:home ?work|exercise|problem(?: set)?|question|assignment|solution|sheet|quiz|exam|week"
    r"|part|page|chapter|section|step|table|method|group|[qp])\.? ?#?\d+(?:\.\d+)*[a-z]?\b"
    r"(?![/,]\d)"
    r"|^(?:name|date|(?:student )?(?:id|no\.?|number)|e-?mail|course|class|due)\b ?[:,].*"
    r"|\b\d{4}-\d\d-\d\d\b|^\d{1,2}[.)] (?=\D*$)",
    re.IGNORECASE,
)
_RESULT = re.compile(
    r"[=＝≈→]|\d[.,/]\d|\d[\s,;|]+[-−]?\d+[\s,;|]+[-−]?\d|^[\W\d]+$"
    r"|\b(?:is|are|gets?|pays?|receives?|has|values?|payoffs?|shares?|answers?|player|voter)\b",
    re.IGNORECASE,
)
_NUMBER_WORD = re.compile(
    r"\b(?:is|gets?|pays?|receives?|has|with)\b(?: \w+){0,3}[ -](?:zero|nothing|everything|one|two"
    r"|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|half|thirds?|quarters?"
    r"|fifths?|sixths?)$",
    re.IGNORECASE,
)
_CLAIMS = frozenset(["critical", "pivot", "pivotal", "wins", "loses"])


def _squeezed(line: str) -> str:
    return " ".join(line.lstrip("# ").replace("**", "").split())


class Lines:
    """Reads lines against a working. A line that may hold work is read, or else refused."""

    def __init__(self, labels: Labels) -> None:
        self._labels, self._working = labels, labels.working
        players = self._working.players
        names = (
            f"(?:[Pp]layer |P){p}" if is_number(str(p)) else re.escape(str(p)) for p in players
        )
        self._mention = re.compile(rf"(?<!\w)(?:{'|'.join(names)})(?!\w)")
        steps = self._working.steps.values()
        self._worded = [step for step in steps if isinstance(step.holds, Words)]

    def _steps_with_word(self, word: str) -> list[str]:
        """Return the steps whose cells may hold a word."""
        return [s.name for s in self._worded if s.holds.find(word, self._labels.notation)]

    def _own_parts(self) -> Iterator[Any]:
        working = self._working
        for method, by in (working.methods or {"": ""}).items():
            yield Heading(f"{working.title} by {by}" if by else working.title)
            for part in working.laid_out(method, 1).layout():
                yield Heading(part.title) if isinstance(part, Grid) else part
        with suppress(ShapgameError):  # the game may be too large to solve
            yield from working.conclusion()

    @cached_property
    def _own_sentences(self) -> list[tuple[re.Pattern[str], list[Cell]]]:
        """What `derive` prints outside its tables, with a group for each cell."""
        sentences = []
        for part in self._own_parts():
            content, cells = filled(part.content, lambda _: _SLOT), list(cells_in(part.content))
            for render in (text.render, markdown.render):
                pattern = re.escape(_squeezed(render([Paragraph(content)])))
                sentences.append((re.compile(pattern.replace(_SLOT, "(.+?)")), cells))
        return sentences

    def own(self, line: str) -> list[FiledCell] | None:
        """File a sentence that `derive` prints; None for any other."""
        line = _squeezed(line)
        if len(line) > _LONGEST:
            return None
        for pattern, cells in self._own_sentences:
            if match := pattern.fullmatch(line):
                return list(map(FiledCell, cells, map(strip_markup, match.groups())))
        return [] if _ELISION.fullmatch(line) or _ECHO.fullmatch(line) else None

    def _label(self, label: str) -> Label | None:
        labels = self._labels
        word = None if labels.is_name(label) else labels.word(label)
        if word and word.terms:
            return word
        keys = labels.player(label) or labels.order(label)
        return Label(keys=keys) if keys else None

    def labelled(
        self, name: str, texts: Sequence[str], in_table: bool = False
    ) -> list[FiledCell] | None:
        """Read a label and what follows it, with no header to go by."""
        label, working, n = self._label(name), self._working, self._labels.n
        if label is None:
            return None
        if label.claim and label.terms and not label.keys:  # the items of a set, side by side
            return [FiledCell(Cell(label.terms[0]), "; ".join(filter(None, texts)))]
        chain = [listed_parts(plain_arithmetic(x.strip())) for x in re.split("[=≈]", texts[0])]
        is_listing = len(texts) == 1 < n and all(len(parts) in (n, n + 1) for parts in chain)
        if len(texts) == 1 and not (in_table and "totals" in label.terms):
            place = Place(row=label.terms, keys=label.keys)
            cell = working.locate(place)
            is_total = cell and cell.step == "totals" and is_listing and not is_numeral(texts[0])
            if cell and not is_total:
                return [FiledCell(cell, texts[0])]
        if is_listing:
            texts = [" = ".join(filter(None, ways)) for ways in zip_longest(*chain)]
        if len(texts) not in (n, n + 1) or label.player is not None:
            return None
        places = [Place((), label.terms, (*label.keys, (PLAYER, i))) for i in working.players]
        places.append(Place(("totals",), label.terms, label.keys))
        cells = [working.locate(place) for place in places[: len(texts)]]
        return None if None in cells else list(map(FiledCell, cells, texts))  # type: ignore[arg-type]

    def _statement(self, line: str) -> list[FiledCell] | None:
        """Read `label = value`. The label may follow a lead-in, as in `Shapley values: A = 6.5`."""
        verbs = list(_VERB.finditer(line))[:4]
        for k, verb in enumerate(verbs):
            label, value = line[: verb.start()].strip(), line[verb.end() :]
            if ":" in verb[0] and k + 1 < len(verbs) and (inner := self._statement(value)):
                return inner
            if value and (items := self.labelled(label, [value])):
                is_numeric = isinstance(self._working.steps[items[0].cell.step].holds, Numbers)
                if not is_numeric or any(map(str.isnumeric, value)):
                    return items
        return None

    def is_value(self, cell: str) -> bool:
        """Whether text is something that a cell of working may hold."""
        return (
            is_number(cell)
            or bool(self._steps_with_word(cell))
            or bool(self._labels.key(COALITION, cell))
        )

    def _may_hold_work(self, line: str, started: bool) -> bool:
        rest = _TITLE_PART.sub("", line) if not self._mention.match(line) else line
        if any(map(str.isnumeric, rest)):
            return started or bool(_RESULT.search(rest) or self._mention.search(rest))
        if _NUMBER_WORD.search(rest) or re.match(r"\S+ ?= ?\S+$", rest):
            return True
        words = set(re.findall(r"\w{3,}", rest.casefold()))
        stated = {name for word in words for name in self._steps_with_word(word)}
        if stated & set(self._working.answer):  # such as "There is no dictator"
            return True
        return bool((stated or words & _CLAIMS or "{" in rest) and self._mention.search(rest))

    def unreadable(self, line: str) -> InputError:
        """Return the error for a line that seems to hold work."""
        players = self._working.players
        return InputError(
            f"{quoted(line, 60)} seems to hold work, and cannot be read. A row stands under a "
            f"header and starts with its label, made of {listed(players)} or a word such as Sum. "
            f"A result is written as '{players[0]} = 6.5'. Start a remark with '#'."
        )

    def plain(self, line: str) -> str:
        """Take the markup and the lead-in off a line."""
        if len(line) > _LONGEST:
            raise self.unreadable(line)
        return _LEAD_IN.sub("", strip_markup(_DECORATION.sub("", line)))

    def read(self, line: str, started: bool) -> list[FiledCell]:
        """Read results, or pass over a title or a remark. `started` says that work came before."""
        if (items := self.own(line)) is not None:
            return items
        plain = self.plain(line)
        statements = [self._statement(part.strip()) for part in _NEXT.split(plain)]
        if None not in statements:
            return [item for items in statements for item in items or ()]
        if not line.startswith("#") and (any(statements) or self._may_hold_work(plain, started)):
            raise self.unreadable(line)
        return []
