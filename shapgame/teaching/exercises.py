"""Seeded exercises on the Shapley value, and sheets of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from random import Random
from typing import Any, Literal, NamedTuple, TypeAlias

from shapgame.arguments import expect_one_of, whole_number
from shapgame.display import (
    Block,
    Bold,
    Displayable,
    Document,
    Heading,
    Number,
    Paragraph,
    Table,
    exact_text,
)
from shapgame.errors import InputError, LimitError
from shapgame.exact.subsets import lexicographic
from shapgame.exact.weights import shapley_weight
from shapgame.games.coalitions import Player, as_players, as_text, members
from shapgame.games.families.random import draw, letters
from shapgame.games.families.voting import WeightedVotingGame
from shapgame.games.game import Game
from shapgame.games.properties.roles import dummy_players, symmetry_classes
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.values.marginals import KnownWorths, nth_joined, order_label
from shapgame.solutions.values.shapley import shapley
from shapgame.teaching.derivation import Method, derive
from shapgame.teaching.exercise_games import BUILDERS, exercise_game
from shapgame.teaching.marking.check_work import check_work

Kind: TypeAlias = Literal["plain", "integers", "dummy", "symmetric", "cost", "voting", "slip"]
Work: TypeAlias = dict[str, Any]

MAX_EXERCISE_PLAYERS = 6
MAX_EXERCISES = 1_000
_MOST_BY_ORDERS = 4  # more players have too many orders for a page
_NEED_THREE_PLAYERS = ("dummy", "voting")
_TASKS = {
    "plain": "Find the Shapley value of this game.",
    "integers": "Find the Shapley value of this game.",
    "dummy": "One player in this game is a dummy. Say who and why, and find the Shapley value.",
    "symmetric": "Two players in this game are symmetric. Say who, and find the Shapley value.",
    "cost": "The table gives what it costs to serve each group. Share the cost of serving "
    "everyone by the Shapley value.",
    "voting": "Find each voter's Shapley–Shubik power index.",
    "slip": "The working below this game holds one slip. Find it, and correct what it spoils.",
}


@dataclass(frozen=True, repr=False, eq=False)
class Exercise(Displayable):
    """A problem with its solution, as `exercise` returns it. It displays as the problem.

    Attributes
    ----------
    kind : str
        The kind of problem, such as "dummy".
    game : Game
        The game that the problem states.
    answer : Allocation
        The Shapley value.
    problem, solution : Document
        The text to hand out, and the full working.
    work : dict
        The solution's working, as arguments for `check_work`.
    flawed_work : dict or None
        For the kind "slip", the working that the problem shows.

    Examples
    --------
    >>> import shapgame as sg
    >>> task = sg.exercise(3, seed=1, kind="slip")
    >>> sg.check_work(task.game, **task.work).verdict
    'right'
    >>> sg.check_work(task.game, **task.flawed_work).verdict
    'wrong'
    """

    kind: str
    game: Game
    answer: Allocation
    problem: Document
    solution: Document
    work: Work
    flawed_work: Work | None = None

    def __repr__(self) -> str:
        return f"<Exercise ({self.kind}): {self.game.describe()}>"

    def blocks(self) -> Sequence[Block]:
        return self.problem.blocks()

    def to_json(self) -> dict[str, Any]:
        """Return every attribute as plain data, the answer included, with exact numbers as text.

        The `game` is in the JSON format that `parse_game` reads, with each name as text. `work`
        and `flawed_work` are still arguments for `check_work`.
        """
        game, flawed = self.game, self.flawed_work
        return {
            "kind": self.kind,
            "game": {
                "players": as_text(game.players),
                "cost": game.cost,
                "order": "binary",
                "values": list(map(exact_text, game.table.tolist())),
            },
            "answer": self.answer.to_json(),
            "problem": self.problem.to_json(),
            "solution": self.solution.to_json(),
            "work": _work_to_json(game, self.work),
            "flawed_work": None if flawed is None else _work_to_json(game, flawed),
        }


class ExerciseSheet(NamedTuple):
    """Numbered problems and their solutions, as `exercise_sheet` returns them.

    Attributes
    ----------
    problems, solutions : Document
        The sheet to hand out, and the sheet to keep.
    exercises : tuple of Exercise
        The exercises, in the order of their numbers.

    Examples
    --------
    >>> import shapgame as sg
    >>> sheet = sg.exercise_sheet(3, kind=["cost", "voting"])
    >>> [task.kind for task in sheet.exercises]
    ['cost', 'voting', 'cost']
    """

    problems: Document
    solutions: Document
    exercises: tuple[Exercise, ...]

    def to_json(self) -> dict[str, Any]:
        """Return the `problems`, the `solutions` and the `exercises` as plain data."""
        return {
            "problems": self.problems.to_json(),
            "solutions": self.solutions.to_json(),
            "exercises": [task.to_json() for task in self.exercises],
        }


def _key_text(game: Game, key: Any) -> str:
    """Write a player, an order or a coalition as the working shows it."""
    if key not in game.players:
        if isinstance(key, tuple):
            return order_label(tuple(map(game.position, key)), game.players)
        if isinstance(key, frozenset):
            return game.label(game.mask(key))
    return str(key)


def _work_to_json(game: Game, work: Any) -> Any:
    """Write the keys and the numbers of some working as text."""
    if isinstance(work, Mapping):
        return {_key_text(game, key): _work_to_json(game, part) for key, part in work.items()}
    if isinstance(work, list):
        return list(map(exact_text, work))
    return exact_text(work)


def _added_up(game: Game, rows: dict[Any, list[Any]]) -> Work:
    sums = [sum(column) for column in zip(*rows.values(), strict=True)]
    return {
        "marginals": rows,
        "sums": dict(zip(game.players, sums, strict=True)),
        "values": {p: total / len(rows) for p, total in zip(game.players, sums, strict=True)},
    }


def _right_work(game: Game) -> Work:
    v, n, players = KnownWorths(game), game.n, game.players
    v.fetch(range(1 << n))
    if n <= _MOST_BY_ORDERS:
        orders = permutations(range(n))
        return _added_up(game, {tuple(players[i] for i in o): v.row(o) for o in orders})
    terms = {
        player: {
            frozenset(members(m, players)): shapley_weight(m.bit_count(), n) * v.marginal(i, m)
            for m in (nth_joined(place, n, i) for place in range(1 << (n - 1)))
        }
        for i, player in enumerate(players)
    }
    return {"terms": terms, "values": {p: sum(terms[p].values()) for p in players}}


def _work_with_a_slip(rng: Random, game: Game) -> Work:
    """Misread a coalition, fill a row in arrival order or subtract wrongly, and carry on."""
    n = game.n
    how, i, mask, row, size = (
        int(draw(rng, 1, low, high)[0])
        for low, high in ((0, 2), (0, n - 1), (1, 2**n - 1), (0, 23), (1, 3))
    )
    if how == 0 or n > _MOST_BY_ORDERS:
        table = game.table.tolist()
        table[mask] += size
        work = _right_work(Game.from_array(table, game.players, order="binary"))
        one = game.players[i]  # of terms, one player's fill a page
        return work if n <= _MOST_BY_ORDERS else {part: {one: work[part][one]} for part in work}
    rows = _right_work(game)["marginals"]
    order = list(rows)[row % len(rows)]
    if how == 1:
        rows[order] = [rows[order][game.position(player)] for player in order]
    else:
        rows[order][i] += size
    return _added_up(game, rows)


def _work_table(game: Game, work: Work) -> Table:
    if "terms" in work:
        ((player, terms),) = work["terms"].items()
        rows: list[Any] = [[game.label(game.mask(s)), Number(x)] for s, x in terms.items()]
        return Table([f"{player} joins", "Term"], rows, [["Sum", Number(work["values"][player])]])
    rows = [
        [order_label(tuple(range(game.n)), order), *map(Number, row)]
        for order, row in work["marginals"].items()
    ]
    footer: list[Any] = [
        [name, *map(Number, work[part].values())]
        for name, part in (("Sum", "sums"), ("Mean", "values"))
    ]
    return Table(["Order", *map(str, game.players)], rows, footer)


def _game_table(game: Game) -> list[Block]:
    rows: list[Any]
    if isinstance(game, WeightedVotingGame):
        rows = [[str(p), Number(w)] for p, w in zip(game.players, game.weights, strict=True)]
        return [Paragraph(f"A motion needs {game.quota} votes."), Table(["Voter", "Votes"], rows)]
    rows = [[game.label(m), Number(game.at(m))] for m in lexicographic(game.n)[1:].tolist()]
    return [Table(["Coalition", "Cost" if game.cost else "Value"], rows)]


def _shortcut_note(game: Game, kind: str) -> list[Block]:
    if kind == "dummy":
        (player,) = dummy_players(game)
        alone = game.at(1 << game.position(player))
        text = f"{player} adds {alone} to every coalition, and so gets {alone}."
        return [Paragraph((Bold("Dummy:"), " ", text))]
    if kind == "symmetric":
        one, other = max(symmetry_classes(game), key=len)
        text = f"{one} and {other} add the same to every coalition without them, and get the same."
        return [Paragraph((Bold("Symmetry:"), " ", text))]
    return []


def _exercise(rng: Random, players: tuple[Player, ...], kind: str) -> Exercise:
    game, flawed = exercise_game(rng, players, kind), None
    problem, notes = [Paragraph(_TASKS[kind]), *_game_table(game)], _shortcut_note(game, kind)
    while kind == "slip" and not notes:
        flawed = _work_with_a_slip(rng, game)
        report = check_work(game, **flawed)
        if len(slips := [finding for finding in report.findings if finding.root]) == 1:
            problem.append(_work_table(game, flawed))
            notes = [Paragraph((Bold("The slip:"), " ", slips[0].message)), *report.details]
    method: Method = "pivots" if kind == "voting" else "permutations"
    steps = derive(game, method if game.n <= _MOST_BY_ORDERS else "coalitions", max_rows=None)
    solution = Document([*notes, *steps.blocks()])
    return Exercise(
        kind, game, shapley(game), Document(problem), solution, _right_work(game), flawed
    )


def _players(n_players: int, players: Iterable[Player] | None) -> tuple[Player, ...]:
    names = None if players is None else as_players(players)
    n = n_players if names is None else len(names)
    n = whole_number(n, "The number of players", least=2)
    if n > MAX_EXERCISE_PLAYERS:
        raise LimitError(
            f"An exercise has up to {MAX_EXERCISE_PLAYERS} players, not {n}: more cannot be worked "
            "by hand. random_game makes larger games."
        )
    return names or letters(n)


def _check_kind(kind: object, n: int) -> None:
    expect_one_of(kind, "kind", BUILDERS)
    if n < 3 and kind in _NEED_THREE_PLAYERS:
        raise InputError(f"An exercise of the kind {kind!r} needs at least 3 players.")


def exercise(
    n_players: int = 3,
    seed: int = 0,
    kind: Kind = "integers",
    *,
    players: Iterable[Player] | None = None,
) -> Exercise:
    """Make an exercise on the Shapley value. The same arguments give the same exercise.

    Parameters
    ----------
    n_players : int
        From 2 to 6. The solution goes by arrival orders up to 4, and by coalitions beyond.
    seed : int
        A whole number of at least 0. Another seed draws another game.
    kind : {"integers", "plain", "dummy", "symmetric", "cost", "voting", "slip"}
        Whole answers; answers that may be fractions; exactly one dummy; exactly one symmetric
        pair; cost sharing; a weighted vote; or working with one slip to find. All but "plain" and
        "voting" have whole answers.
    players : sequence, optional
        Names in place of A, B, ...; they then set the number of players.

    Returns
    -------
    Exercise
        It displays as the problem, and holds the `game`, the `answer` and the `solution`.

    References
    ----------
    Shapley, L. S. (1953). A value for n-person games. *Contributions to the Theory of Games II*,
    307-317.

    Examples
    --------
    >>> import shapgame as sg
    >>> task = sg.exercise(3, seed=1, kind="dummy")
    >>> len(sg.dummy_players(task.game)), sg.check_work(task.game, **task.work).ok
    (1, True)
    """
    return exercise_sheet(1, n_players, seed, kind, players=players).exercises[0]


def exercise_sheet(
    count: int = 5,
    n_players: int = 3,
    seed: int = 0,
    kind: Kind | Sequence[Kind] | None = None,
    *,
    players: Iterable[Player] | None = None,
    title: str = "The Shapley value",
) -> ExerciseSheet:
    """Make a sheet of numbered problems and the sheet of their solutions.

    Parameters
    ----------
    count : int
        The number of exercises, from 1 to 1,000.
    n_players : int
        The number of players in each, from 2 to 6.
    seed : int
        A whole number of at least 0. The same arguments give the same sheet.
    kind : str or sequence of str, optional
        One of the kinds that `exercise` lists, or several to take in turn. By default, every kind
        that suits the number of players.
    players : sequence, optional
        Names in place of A, B, ...; they then set the number of players.
    title : str
        The heading of both sheets.

    Returns
    -------
    ExerciseSheet
        The `problems`, the `solutions`, and the `exercises` one by one.

    References
    ----------
    Shapley, L. S. (1953). A value for n-person games. *Contributions to the Theory of Games II*,
    307-317.

    Examples
    --------
    >>> import shapgame as sg
    >>> sheet = sg.exercise_sheet(2, seed=7, kind=["cost", "slip"])
    >>> print(sheet.solutions.to_markdown())
    # The Shapley value: solutions
    <BLANKLINE>
    ## Solution 1
    ...
    """
    names = _players(n_players, players)
    count = whole_number(count, "count", least=1)
    seed = whole_number(seed, "seed")
    if count > MAX_EXERCISES:
        raise LimitError(f"A sheet holds up to {MAX_EXERCISES:,} exercises, not {count:,}.")
    suitable = [k for k in BUILDERS if len(names) > 2 or k not in _NEED_THREE_PLAYERS]
    kinds = suitable if kind is None else list(kind) if isinstance(kind, list | tuple) else [kind]
    for one in kinds or [kind]:
        _check_kind(one, len(names))
    rng = Random(seed)
    tasks = tuple(_exercise(rng, names, str(kinds[k % len(kinds)])) for k in range(count))
    problems: list[Block] = [Heading(f"{title}: exercises", 1)]
    solutions: list[Block] = [Heading(f"{title}: solutions", 1)]
    for number, task in enumerate(tasks, start=1):
        problems += [Heading(f"Exercise {number}", 2), *task.problem.blocks()]
        solutions += [Heading(f"Solution {number}", 2), *task.solution.blocks()]
    return ExerciseSheet(Document(problems), Document(solutions), tasks)
