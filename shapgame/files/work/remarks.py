"""Telling a heading, which is passed over, from every other line, which is read or named.

No list of patterns can know all the ways to word a claim. So the list is of what claims nothing.
"""

import re

from shapgame.files.work.headings import Labels
from shapgame.teaching.model.kinds import YES_OR_NO, Words

_PAPER = (
    r"home ?work|exercise|problem(?: set)?|question|assignment|solution|sheet|quiz|exam|week"
    r"|part|page|chapter|section|step|table|method|group"
)
_FIELD = re.compile(
    r"(?:name|date|(?:student )?id|student(?: no\.?| number)?|e-?mail|course|class|due) ?[:,][^=]*",
    re.IGNORECASE,
)
# Homework 3, Week 2.1, Part (b), Spring 2026, 2026-01-02, and a course such as ECON 301.
_NUMBERED = re.compile(
    rf"\b(?:{_PAPER}|q)\.? ?#?(?:\d+(?:\.\d+)*[a-z]?\b(?![/,]\d)|\([a-z]\))"
    r"|\b(?:spring|summer|autumn|fall|winter) \d{4}\b|\b\d{4}-\d\d-\d\d\b"
    r"|^(?-i:[A-Z]{2,4}) ?\d{3,4}(?=[,:] \D)|^\(?[a-z]\)",
    re.IGNORECASE,
)
_GENERAL = re.compile(
    rf"(?:(?:my|our|the|final) )*(?:{_PAPER}|work(?:ing)?|answer|result|verdict|conclusion|check"
    r"|calculation|constraint|inequalitie|(?:cooperative )?game(?: theory)?)s?",
    re.IGNORECASE,
)
# What makes a first line a statement, and so no title.
_STATES = re.compile(
    r"[\d=<>≤≥→]|[.?!]$|\b(?:is|are|has|have|gets?|pays?|wins?|ties?|yes|no|not|non|none|nobody"
    r"|nothing|all|each|every\w*|equal\w*|same|empty|zero|one|half|answer)\b",
    re.IGNORECASE,
)
_BETWEEN = re.compile(r"[:,.]| [-–—] ")


class Remarks:
    """Judges the lines that hold no result, by the words of a working."""

    def __init__(self, labels: Labels) -> None:
        self._labels, self._working = labels, labels.working
        steps = self._working.steps.values()
        self._worded = [step for step in steps if isinstance(step.holds, Words)]

    def steps_with_word(self, word: str) -> list[str]:
        """Return the steps whose cells may hold a word."""
        return [s.name for s in self._worded if s.holds.find(word, self._labels.notation)]

    def _is_name_of_a_part(self, phrase: str) -> bool:
        """Whether a phrase names the paper, the concept, or one of its steps."""
        working = self._working
        if self._labels.is_name(phrase) or self.steps_with_word(phrase):
            return False
        is_title = phrase.casefold().removeprefix("the ") == working.title.casefold()
        if is_title or _GENERAL.fullmatch(phrase):
            return True
        word = self._labels.word(phrase)
        if word is None:
            return False
        # The heading of a yes or no, such as "Empty core", reads as a yes when it stands alone.
        steps = (working.steps[name] for name in word.terms if name in working.steps)
        return not any(step.holds is YES_OR_NO for step in steps)

    def is_heading(self, line: str) -> bool:
        """Whether a line only names things, as `Homework 3: the Shapley value` does."""
        if _FIELD.fullmatch(line) or not any(map(str.isalnum, line)):
            return True
        rest = re.sub(r" (?:is|are):?$", "", _NUMBERED.sub(":", line))
        phrases = (phrase.strip(" -–—") for phrase in _BETWEEN.split(rest))
        return all(self._is_name_of_a_part(phrase) for phrase in phrases if phrase)

    def is_title(self, line: str) -> bool:
        """Whether a file's first line is a title of the writer's own, which states nothing."""
        rest = _NUMBERED.sub(":", line)
        words = re.findall(r"\w+", rest)
        players = {str(player).casefold() for player in self._working.game.players}
        named = any(
            re.search(rf"(?<!\w){re.escape(name)}(?!\w)", rest.casefold()) for name in players
        )
        return not (named or _STATES.search(rest) or any(map(self.steps_with_word, words)))
