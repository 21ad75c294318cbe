"""Shapley's theorem at a fixed size: the axioms force the weights, and each of them is needed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, product
from math import factorial
from typing import Any

import numpy as np
import sympy

from shapgame.checks.rules.axioms import AXIOMS, Axiom, Axioms, Rule, chosen, expect_count
from shapgame.checks.rules.linear_forms import Form, Unknown, combine, form_of
from shapgame.display import Block, Displayable, Heading, Math, Number, Paragraph, Table
from shapgame.errors import InputError, LimitError
from shapgame.exact.numbers import Exact
from shapgame.games.coalitions import Player
from shapgame.games.families.random import letters
from shapgame.games.game import Game
from shapgame.games.properties.roles import dummy_players
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.values.banzhaf import banzhaf
from shapgame.solutions.values.egalitarian import equal_division
from shapgame.solutions.values.marginals import Worths, weight
from shapgame.wording import listed

MAX_SOLVED_PLAYERS = 7
_UNSOLVABLE = ("strong monotonicity", "balanced contributions")  # an inequality; other sizes


@dataclass(frozen=True, repr=False)
class AxiomSolution(Displayable):
    """The linear rules that meet some axioms.

    Attributes
    ----------
    unknowns, free : int
        The number of coefficients, and how many of them the axioms leave free.
    weights : dict or None
        If one rule is left, the weight that it gives a marginal, by the size of coalition joined.
    """

    n_players: int
    axioms: tuple[str, ...]
    unknowns: int
    free: int
    weights: dict[int, Exact] | None

    def __repr__(self) -> str:
        return f"<AxiomSolution: {self.free} of {self.unknowns} coefficients are free>"

    def blocks(self) -> Sequence[Block]:
        rule = Math("φᵢ(v) = Σ c(i, S) v(S)", r"\varphi_i(v) = \sum_S c(i, S)\, v(S)")
        lead = (
            f"A linear rule for {self.n_players} players is ", rule,
            f", with {self.unknowns:,} unknown coefficients. The axioms ({listed(self.axioms)}) "
            f"fix {self.unknowns - self.free:,} of them",
        )  # fmt: skip
        heading = Heading("What the axioms force")
        if self.weights is None:
            return [heading, Paragraph((lead, f", and leave {self.free:,} free."))]
        formula = Math("s!(n−s−1)!/n!", r"\frac{s!\,(n-s-1)!}{n!}")
        n, orders = self.n_players, factorial(self.n_players)
        rows: list[Any] = [
            [str(s), Number(w), f"{weight(s, n) * orders}/{orders}"]
            for s, w in self.weights.items()
        ]
        only = ". The only solution weighs each marginal by the size s of the coalition joined."
        return [heading, Paragraph((lead, only)), Table(["s", "Weight", formula], rows)]


def _unknown_rule(game: Game) -> Allocation:
    """Pay player i the sum of c(i, S) v(S), where the variable c(i, S) is called (i, S)."""
    values, q = game.table.numerators(), game.table.denominator
    used = {mask: int(values[mask]) for mask in np.flatnonzero(values).tolist()}
    forms = (Form({(i, mask): x for mask, x in used.items()}, q) for i in range(game.n))
    return Allocation.of(game, map(Unknown, forms), "Payoff")


def _equations(axiom: Axiom, n: int) -> Iterator[Form]:
    """Yield an axiom's claims on a basis of the games; by linearity they cover all games."""
    units = np.eye(1 << n, dtype=np.int64)
    zero, *basis = (
        Game.from_array(t, letters(n), order="binary") for t in (0 * units[0], *units[1:])
    )
    for k, unit, players in product(
        range(axiom.games), basis, permutations(letters(n), axiom.players)
    ):
        games = [unit if j == k else zero for j in range(axiom.games)]
        for claim in axiom.about(_unknown_rule, games, players):
            yield combine([((1, 1), form_of(claim.found)), ((-1, 1), form_of(claim.expected))])


def solve_axioms(n_players: int, axioms: Axioms = None) -> AxiomSolution:
    """Find every linear rule that meets the axioms, by solving for its coefficients.

    For the four axioms there is one solution, and its weights are Shapley's (1953). They come
    out of the equations, and no factorial goes in.

    Examples
    --------
    >>> solve_axioms(3).weights
    {0: 1/3, 1: 1/6, 2: 1/3}
    >>> solve_axioms(3, ["efficiency", "dummy"]).free
    5
    """
    from sympy.polys.matrices import DomainMatrix

    expect_count("n_players", n_players)
    wanted, n = chosen(axioms), int(n_players)
    if n > MAX_SOLVED_PLAYERS:
        raise LimitError(f"The axioms are solved for up to {MAX_SOLVED_PLAYERS} players, not {n}.")
    for axiom in wanted:
        if AXIOMS.get(axiom.name) != axiom or axiom.name in _UNSOLVABLE:
            raise InputError(
                f"{axiom.name} is not known to be a set of linear equations at one size. Choose "
                f"from: {', '.join(name for name in AXIOMS if name not in _UNSOLVABLE)}."
            )
    variables = [*product(range(n), range(1, 1 << n)), None]
    column, count = {variable: k for k, variable in enumerate(variables)}, len(variables) - 1
    rows = {
        frozenset(form.terms.items()) for a in wanted for form in _equations(a, n) if form.terms
    }
    entries = {k: {column[v]: sympy.QQ(c) for v, c in row} for k, row in enumerate(rows)}
    # The Shapley value meets every built-in axiom, so the equations are consistent.
    reduced, pivots = DomainMatrix(entries, (len(rows), count + 1), sympy.QQ).rref()
    weights = None
    if len(pivots) == count:  # then it is also the solution, and one player shows its weights
        solution = reduced[:count, count].to_Matrix()
        weights = {s: -solution[column[0, (2 << s) - 1]] for s in range(n)}
    return AxiomSolution(n, tuple(a.name for a in wanted), count, count - len(pivots), weights)


def _listed_order(game: Game) -> list[Exact]:
    """Each gets what they add when the players arrive in the order listed."""
    return Worths(game).row(tuple(range(game.n)))


def _equal_split_after_dummies(game: Game) -> dict[Player, Exact]:
    """Dummies get their stand-alone worth, and the others share the rest equally."""
    owed = {p: game.at(1 << game.position(p)) - game.baseline for p in dummy_players(game)}
    share = (game.worth - sum(owed.values())) / max(game.n - len(owed), 1)
    return {player: owed.get(player, share) for player in game.players}


def independence_rules() -> dict[str, Rule]:
    """Return, for each of the four axioms, a rule that breaks it and keeps the other three.

    They are the Banzhaf value, the equal split, the marginals of one fixed order, and the equal
    split of what is left once the dummies are paid. Each rule's docstring defines it.

    Examples
    --------
    >>> from shapgame import check_rule
    >>> [finding.subject for finding in check_rule(independence_rules()["symmetry"]).findings]
    ['symmetry']
    """
    return {
        "efficiency": banzhaf,
        "dummy": equal_division,
        "symmetry": _listed_order,
        "additivity": _equal_split_after_dummies,
    }
