"""Telling a title or a remark, which is passed over, from a line that may hold work."""

import re

from shapgame.files.grid import is_number
from shapgame.files.work.headings import Labels
from shapgame.teaching.model.kinds import Words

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
    r"|fifths?|sixths?)(?:$| (?:euros?|dollars?|pounds?|units?|at all)\b)",
    re.IGNORECASE,
)
_CLAIMS = frozenset(["critical", "pivot", "pivotal", "wins", "loses"])
# What may follow a player's name in a sentence that says how they fare.
_FARES = (
    r" (?:\w+ )?(?:gets?|pays?|receives?|earns?)\b"
    r"| (?:is|are|has|have)\b.*\b(?:dumm|null|veto|dictator|symmetric|power|same|equal|most|least"
    r"|more|less)"
)
_RELATION = re.compile(r"[<>≥≤≠=]|\\[gln]eq?\b")
_SUBSCRIPTED = re.compile(r"\b[xφ]_?|\\(?:var)?phi_?")
_SUPPOSED = re.compile(r"\b(?:if|whether|when|unless)\b|\?$", re.IGNORECASE)


class Remarks:
    """Judges the lines that cannot be read, by the players and the words of a working."""

    def __init__(self, labels: Labels) -> None:
        self._labels, self._working = labels, labels.working
        players = self._working.players
        names = (
            f"(?:[Pp]layer |P){p}" if is_number(str(p)) else re.escape(str(p)) for p in players
        )
        self._mention = re.compile(rf"(?<!\w)(?:{'|'.join(names)})(?!\w)")
        # "A player gets their mean" is about nobody, even if somebody is called A.
        self._fares = re.compile(rf"{self._mention.pattern}(?! (?:player|voter|coal))(?:{_FARES})")
        verdict = self._working.verdict_words or "(?!)"
        self._verdict = re.compile(rf"\b(?:is|are|lies?|belongs?|not|isn.t)\b.*\b(?:{verdict})\b")
        steps = self._working.steps.values()
        self._worded = [step for step in steps if isinstance(step.holds, Words)]

    def steps_with_word(self, word: str) -> list[str]:
        """Return the steps whose cells may hold a word."""
        return [s.name for s in self._worded if s.holds.find(word, self._labels.notation)]

    def may_hold_work(self, line: str, started: bool) -> bool:
        """Whether a line must not be passed over. `started` says that work came before."""
        rest = _TITLE_PART.sub("", line) if not self._mention.match(line) else line
        if any(map(str.isnumeric, rest)):
            return started or bool(_RESULT.search(rest) or self._mention.search(rest))
        if _NUMBER_WORD.search(rest) or re.match(r"\S+ ?= ?\S+$", rest):
            return True
        compares = _RELATION.search(rest) and self._mention.search(_SUBSCRIPTED.sub("", rest))
        is_claim = compares or self._fares.search(rest) or self._verdict.search(rest.casefold())
        if is_claim and not _SUPPOSED.search(rest):
            return True
        words = set(re.findall(r"\w{3,}", rest.casefold()))
        stated = {name for word in words for name in self.steps_with_word(word)}
        if stated & set(self._working.answer):  # such as "There is no dictator"
            return True
        return bool((stated or words & _CLAIMS or "{" in rest) and self._mention.search(rest))
