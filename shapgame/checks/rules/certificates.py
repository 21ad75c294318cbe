"""Proofs that a student can check: a claim as a sum of inequalities that are known to hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np
import sympy

from shapgame.checks.cases.linear_forms import (
    LinearForm,
    Magnitude,
    combine,
    condition,
    constant,
    variable_form,
)
from shapgame.display import Block, Displayable, Heading, Number, Paragraph, Table, exact_text
from shapgame.exact.numbers import Exact

_LARGEST_DENOMINATOR = 10**6  # of a multiplier, when it is read from a float


def _variable_text(variable: Any) -> str:
    if isinstance(variable, Magnitude):
        return f"|{_form_text(variable.form)}|"
    if variable[0] == "core":
        _, name, i = variable
        return f"y{name or ''}({ascii_uppercase[i]})"
    number, mask = variable
    letter = "vw"[number] if number < 2 else f"v{number + 1}"
    names = "".join(name for i, name in enumerate(ascii_uppercase) if mask >> i & 1)
    return f"{letter}({names})"


def _form_text(form: LinearForm) -> str:
    """Write a form with its positive terms first, as in `v(AB) − v(A) − v(B)`."""
    terms = []
    for variable, c in form.terms.items():
        size = exact_text(sympy.Rational(abs(c), form.denominator))
        if variable is not None:
            size = f"{size} {_variable_text(variable)}".removeprefix("1 ")
        terms.append((c < 0, "" if variable is None else _variable_text(variable), size))
    signed = (f"{'−' if negative else '+'} {text}" for negative, _, text in sorted(terms))
    return " ".join(signed).removeprefix("+ ") or "0"


@dataclass(frozen=True, repr=False)
class Certificate(Displayable):
    """One claim, whose `gap` is the sum of some forms that are at least 0, each with a multiplier.

    `text` names the gap in words.
    """

    axiom: str
    text: str
    gap: LinearForm
    terms: tuple[tuple[Exact, LinearForm], ...]

    def __repr__(self) -> str:
        return f"<Certificate: {_form_text(self.gap)} ≥ 0>"

    def to_json(self) -> dict[str, Any]:
        """Return the axiom, the claim, and the multipliers and inequalities that sum to it."""
        return {
            "axiom": self.axiom,
            "claim": f"{_form_text(self.gap)} ≥ 0",
            "sum": [[exact_text(m), f"{_form_text(form)} ≥ 0"] for m, form in self.terms],
        }

    def blocks(self) -> Sequence[Block]:
        lead = (
            f"{self.text} by {_form_text(self.gap)}. That is the sum of these, and so at least 0."
        )
        if any(isinstance(v, tuple) and v[0] == "core" for _, f in self.terms for v in f.terms):
            lead += " Here y is any point of the core."
        rows: list[Any] = [[Number(m), f"{_form_text(form)} ≥ 0"] for m, form in self.terms]
        table = Table(["Multiplier", "Inequality"], rows, align="rl")
        return [Heading(f"A step in the proof of {self.axiom}", 4), Paragraph(lead), table]


class Cone:
    """Forms that are known to be at least 0. So is any sum of them with positive multipliers.

    By Farkas's lemma, no other linear claim follows from them.
    """

    def __init__(self, known: Sequence[LinearForm], claims: Sequence[LinearForm]) -> None:
        variables = dict.fromkeys(v for form in (constant(1), *known, *claims) for v in form.terms)
        sizes = [variable_form(v) for v in variables if isinstance(v, Magnitude)]
        least = (condition(form, ">=").form for form in known if form.terms)
        self._forms = list(dict.fromkeys([*least, *sizes, constant(1)]))
        self._row = {variable: k for k, variable in enumerate(variables)}
        self._matrix = np.column_stack([self._column(form) for form in self._forms])

    def _column(self, form: LinearForm) -> Any:
        column = np.zeros(len(self._row))
        for variable, coefficient in form.terms.items():
            column[self._row[variable]] = coefficient
        return column

    def as_sum(self, claim: LinearForm) -> tuple[tuple[Exact, LinearForm], ...] | None:
        """Find multipliers in floats, and return them only if they give the claim exactly."""
        from scipy.optimize import linprog

        costs = np.ones(len(self._forms))
        found = linprog(costs, A_eq=self._matrix, b_eq=self._column(claim), method="highs-ds")
        if not found.success:
            return None
        terms = []
        for k in np.flatnonzero(found.x > 0):
            multiplier = sympy.Rational(found.x[k]).limit_denominator(_LARGEST_DENOMINATOR)
            if multiplier > 0:
                terms.append((multiplier / claim.denominator, self._forms[k]))
        total = combine(((m.p, m.q), form) for m, form in terms)
        return tuple(terms) if total == claim else None
