"""What every check returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import sympy

from shapgame.display import Block, Bold, Displayable, Document, Paragraph, Table, elide, exact_text

Verdict: TypeAlias = Literal["right", "wrong", "undecided"]

_SHOWN_FINDINGS = 20


def _as_data(value: Any) -> Any:
    """Write a witness as text, in lists and dicts."""
    if isinstance(value, Displayable):
        return value.to_json()
    if isinstance(value, Mapping):
        return {_as_key(key): _as_data(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(_as_data, value), key=str)
    return list(map(_as_data, value)) if isinstance(value, tuple | list) else _as_text(value)


def _as_key(key: Any) -> str:
    data = _as_data(key)
    return ",".join(map(str, data)) if isinstance(data, list) else str(data)


def _as_text(value: Any) -> Any:
    if value is None:
        return None
    if isinstance(value, frozenset):
        return _as_key(value)
    return exact_text(value) if isinstance(value, sympy.Expr) else str(value)


@dataclass(frozen=True)
class Finding:
    """One fault: what was `found` where `expected` belongs, and the `witness` that shows it.

    `root` is false where the fault only follows from an earlier one. `subject` says what it is
    about, such as an axiom's name. In marked work, `code` is a stable name for the kind of slip,
    which its consequences share.

    Examples
    --------
    >>> import shapgame as sg
    >>> finding = sg.check_core(sg.Game({"A": 5, "B": 3, "A,B": 10}), [8, 2]).findings[0]
    >>> finding.witness, finding.expected, finding.found
    (frozenset({'B'}), 3, 2)
    """

    message: str
    expected: Any = None
    found: Any = None
    witness: Any = field(default=None, repr=False)
    root: bool = True
    subject: str = ""
    code: str = ""

    def to_json(self) -> dict[str, Any]:
        """Return `message`, `expected` and `found` as text, `root`, `witness` and any `code`."""
        data = {
            "message": self.message,
            "expected": _as_text(self.expected),
            "found": _as_text(self.found),
            "root": self.root,
            "witness": _as_data(self.witness),
        }
        return data | {"code": self.code} if self.code else data


@dataclass(frozen=True, repr=False, eq=False)
class Report(Displayable):
    """The result of a check. It is true only when the verdict is "right".

    Attributes
    ----------
    verdict : {"right", "wrong", "undecided"}
    message : str
        The conclusion in a sentence.
    findings : tuple of Finding
        The faults, and nothing else.
    outcomes : mapping
        Each part of the check, such as an axiom, and how it came out.
    details : sequence
        More to display, such as a marked table.
    score : rational or None
        For marked work, from 0 to 1.
    missing : tuple of str
        For marked work, the parts of the answer that it does not give.

    Examples
    --------
    >>> import shapgame as sg
    >>> report = sg.check_core(sg.Game({"A": 5, "B": 3, "A,B": 10}), [8, 2])
    >>> bool(report), report.verdict, report.message
    (False, 'wrong', 'The allocation is not in the core.')
    >>> finding = report.to_json()["findings"][0]
    >>> finding["message"], finding["expected"], finding["witness"]
    ('{B} gets 2, but can make 3 alone.', '3', ['B'])
    """

    verdict: Verdict
    message: str
    findings: tuple[Finding, ...] = ()
    outcomes: Mapping[Any, str] = field(default_factory=dict)
    details: Sequence[Block] = ()
    score: Any = None
    missing: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether the verdict is "right"."""
        return self.verdict == "right"

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"<Report: {self.verdict}. {self.message}>"

    def to_json(self) -> dict[str, Any]:
        """Return the `verdict`, `message`, `outcomes`, `findings` and `details` as plain data.

        Marked work also has its `score` and what is `missing`.
        """
        data = {
            "verdict": self.verdict,
            "message": self.message,
            "outcomes": {str(name): outcome for name, outcome in self.outcomes.items()},
            "findings": [finding.to_json() for finding in self.findings],
            "details": Document(self.details).to_json(),
        }
        if self.score is None:
            return data
        return data | {"score": exact_text(self.score), "missing": list(self.missing)}

    def blocks(self) -> Sequence[Block]:
        blocks: list[Block] = [
            Paragraph((Bold(f"{self.verdict.capitalize()}."), " ", self.message))
        ]
        if self.outcomes:
            rows = [[str(name), outcome] for name, outcome in self.outcomes.items()]
            blocks.append(Table(["Check", "Outcome"], rows, align="ll"))
        for i in elide(len(self.findings), _SHOWN_FINDINGS):
            if i is None:
                left_out = len(self.findings) - _SHOWN_FINDINGS
                blocks.append(Paragraph(f"({left_out:,} findings are not shown.)"))
            else:
                finding = self.findings[i]
                lead = Bold("Fault:") if finding.root else "Consequence:"
                blocks.append(Paragraph((lead, " ", finding.message)))
        return [*blocks, *self.details]
