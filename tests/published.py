"""Results that others have published, each with the place where it is printed.

Numbers are written as text with spaces between them, in player order. Where a source prints
decimals, the exact fraction that rounds to them stands here. A paper that is named "through" a
package was not read: the figures are the package's.
"""

from itertools import combinations, permutations
from string import ascii_uppercase
from typing import NamedTuple

import shapgame as sg


def table(values, cost=False):
    """Build a game of A, B, ... from values by size: "A B C | AB AC BC | ABC"."""
    by_size = [part.split() for part in values.split("|")]
    players = list(ascii_uppercase[: len(by_size)])
    worths = {}
    for size, numbers in enumerate(by_size, start=1):
        worths.update(zip(combinations(players, size), numbers, strict=True))
    return sg.Game(worths, players, cost=cost)


class Example:
    """A game and its published results, by concept. `options` holds a concept's own argument."""

    def __init__(self, source, game, options=None, **results):
        self.source, self.game, self.options, self.results = source, game, options or {}, results


SAGE = "SageMath, doctests of game_theory/cooperative_game.py"
COOPGAME = "R package CoopGame 0.2.2"
VIGNETTE = f"{COOPGAME}, UsingCoopGame.pdf"
MATTUGAMES = "MatTuGames 1.9.2, manual_mat_tugames.pdf"
SHAPLEY_SHUBIK = "the encyclopedia entry 'Shapley-Shubik power index'"
CORRECTED = (
    "as corrected by Guajardo and Jörnsten (2015), EJOR 241(3), through "
    "github.com/AndreyChurkin/ForecastVal-E, tests/test_Nucleolus.jl"
)

EXAMPLES = {
    # The Shapley value and its relatives.
    "Sage's three players": Example(
        SAGE,
        table("6 12 42 | 12 42 42 | 42"),
        shapley="2 5 35",
        is_monotone=True,
        is_superadditive=False,
    ),
    "CoopGame's three players": Example(
        f"{COOPGAME}, test_15_shapleyValue.R", table("2 4 5 | 18 14 9 | 24"), shapley="19/2 8 13/2"
    ),
    "three cooks": Example(
        "shapiq at e351478a, sv_calculation.ipynb", table("4 3 2 | 9 8 7 | 15"), shapley="6 5 4"
    ),
    "one left glove, two right": Example(
        f"{COOPGAME}, test_15_shapleyValue.R", sg.glove(["A"], ["B", "C"]), shapley="2/3 1/6 1/6"
    ),
    "four runways": Example(
        "Wikipedia, 'Airport problem' (2018), by the rule of Littlechild and Owen (1973)",
        sg.airport([8, 11, 13, 18]),
        shapley="2 3 4 9",
    ),
    "gloves on a graph that leaves one out": Example(
        "github.com/kochgroup/myerson, tests/test_myerson.py",
        sg.glove(["A", "D"], ["B", "C"]).reorder(list("ABCD")),
        {"myerson": ["A,B", "B,C"]},
        myerson="1/2 1/2 0 0",
    ),
    "a cost game with a union": Example(
        "R package GameTheoryAllocation 1.0, Owen_value.Rd",
        table("1 1 2 | 1 2 2 | 2", cost=True),
        {"owen": ["A,B", "C"]},
        shapley="1/3 1/3 4/3",
        owen="1/4 1/4 3/2",
    ),
    "a seller in a union with one buyer": Example(
        "shapley-numba 0.1.5, docstring in owen.py",
        table("0 0 0 | 80 100 0 | 100"),
        {"owen": ["A,B", "C"]},
        owen="70 20 10",
    ),
    # The manual's Owen value, (15.83, 20, 10.83, 30, 23.33), is in error within the first union.
    # The one below comes from listing the orders that keep each union together.
    "an assignment game": Example(
        f"Curiel (1997), through {MATTUGAMES}, pages 19 and 27-31",
        table(
            "0 0 0 0 0 | 0 0 0 50 0 50 0 20 30 0 | 0 50 50 20 50 50 50 30 50 30"
            " | 50 50 100 70 80 | 100"
        ),
        {"owen": ["A,C,E", "B,D"], "myerson": ["A,B", "A,C", "B,C", "C,D", "C,E", "D,E"]},
        owen="15 20 5 30 30",
        myerson="23/3 11 41 58/3 21",
    ),
    "Wiese's dividends": Example(
        f"Wiese, page 124, through {COOPGAME}, test_47_getUnanimityCoefficients.R",
        table("0 0 0 | 60 48 30 | 72"),
        dividends={"A": 0, "B": 0, "C": 0, "AB": 60, "AC": 48, "BC": 30, "ABC": -66},
    ),
    "Gambarelli's three players": Example(
        f"Gambarelli (2011) and Stach (2011), through {COOPGAME}, banzhafValue.Rd and tauValue.Rd",
        table("0 0 0 | 1 2 1 | 3"),
        banzhaf="5/4 3/4 5/4",
        tau="6/5 3/5 6/5",
    ),
    "CoopGame's tau value": Example(
        f"{COOPGAME}, test_73_tauValue.R", table("0 0 0 | 2 2 3 | 5"), tau="5/4 15/8 15/8"
    ),
    # Voting power.
    "50, 49 and 1 votes": Example(
        f"{COOPGAME}, test_15_shapleyValue.R, test_07_banzhafValue.R, nonNormalizedBanzhafIndex.Rd",
        sg.weighted_voting([50, 49, 1], 51),
        shapley="2/3 1/6 1/6",
        banzhaf="3/4 1/4 1/4",
        banzhaf_normalized="3/5 1/5 1/5",
    ),
    "8, 6, 4 and 2 votes": Example(
        f"{COOPGAME}, nonNormalizedBanzhafIndex.Rd and normalizedBanzhafIndex.Rd",
        sg.weighted_voting([8, 6, 4, 2], 12),
        banzhaf="5/8 3/8 3/8 1/8",
        banzhaf_normalized="5/12 1/4 1/4 1/12",
    ),
    "the donation paradox, before the gift": Example(
        f"Bertini, Freixas, Gambarelli and Stach, through {VIGNETTE}",
        sg.weighted_voting([6, 4, 1, 1, 1], 9),
        banzhaf_normalized="9/19 7/19 1/19 1/19 1/19",
    ),
    "the Security Council": Example(
        f"{MATTUGAMES}, pages 55-59, and {SHAPLEY_SHUBIK}",
        sg.weighted_voting([7] * 5 + [1] * 10, 39),
        shapley="421/2145 " * 5 + "4/2145 " * 10,
        banzhaf_normalized="106/635 " * 5 + "21/1270 " * 10,
        tau="1/5 " * 5 + "0 " * 10,
    ),
    "the Council of the EEC in 1958": Example(
        f"The Britannica Guide to Statistics and Probability, page 194, and {SHAPLEY_SHUBIK}",
        sg.weighted_voting([4, 4, 4, 2, 2, 1], 12),
        shapley="7/30 7/30 7/30 3/20 3/20 0",
        banzhaf_normalized="5/21 5/21 5/21 1/7 1/7 0",
    ),
    # Only the zeros are printed. Any two of the other three win, so those three are symmetric.
    "Nassau County in 1958": Example(
        "Malkevitch, Voting Games II",
        sg.weighted_voting([9, 9, 7, 3, 1, 1], 16),
        banzhaf_normalized="1/3 1/3 1/3 0 0 0",
    ),
    # The core, and properties.
    "a core with five corners": Example(
        VIGNETTE,
        table("0 0 0 | 1 1 0 | 3"),
        core_vertices="0 1 2 | 0 2 1 | 1 0 2 | 1 2 0 | 3 0 0",
    ),
    "a balanced game": Example(
        f"{COOPGAME}, test_46_isBalancedGame.R and isSuperadditiveGame.Rd",
        table("0 0 0 | 40 50 20 | 100"),
        is_balanced=True,
        is_superadditive=True,
    ),
    "an empty core": Example(
        f"{COOPGAME}, test_46_isBalancedGame.R", table("1 1 1 | 2 3 4 | 3"), is_balanced=False
    ),
    "a convex game": Example(
        f"{COOPGAME}, test_23_isConvexGame.R", table("0 0 0 | 1 2 1 | 4"), is_convex=True
    ),
    "a game that is not monotone": Example(
        SAGE, table("6 12 42 | 10 42 42 | 42"), is_monotone=False
    ),
    # The nucleolus.
    "CoopGame's four players": Example(
        f"{COOPGAME}, nucleolus.Rd and Prenucleolus.Rd",
        table("0 0 0 0 | 5 5 8 9 10 8 | 13 15 16 17 | 21"),
        nucleolus="7/2 9/2 11/2 15/2",
        prenucleolus="7/2 9/2 11/2 15/2",
    ),
    "Ferguson's three players": Example(
        f"Ferguson, Game Theory, through {COOPGAME}, test_49_nucleolus.R",
        table("-1 0 1 | 3 4 2 | 5"),
        nucleolus="8/3 2/3 5/3",
    ),
    "a prenucleolus that is no imputation": Example(
        f"Peleg and Sudhölter, Example 5.5.12, through {COOPGAME}, Prenucleolus.Rd, and the "
        "README of coopgame-py 0.3.0",
        table("0 0 0 | 10 0 0 | 2"),
        prenucleolus="3 3 -4",
        nucleolus="1 1 0",
    ),
    # Fischer gives the prenucleolus the name of nucleolus. B gets 2 there and is worth 3 alone.
    "Fischer's program with many optima": Example(
        "Fischer, in the errata of Shoham and Leyton-Brown at masfoundations.org",
        table("4 3 2 | 10 11 5 | 12"),
        prenucleolus="15/2 2 5/2",
        nucleolus="7 3 2",
    ),
    # The README has both 2 and 3 for v(B). Its input file, and so its result, has 2.
    "Benedek's three players": Example(
        "github.com/blrzsvrzs/nucleolus, README.md",
        table("1 2 5 | 6 7 8 | 12"),
        nucleolus="11/4 15/4 11/2",
    ),
    # In the next two, a constraint can be tight at one optimum of a program and slack at another.
    "Lemaire's insurers": Example(
        f"Lemaire (1991), {CORRECTED}",
        table("46125 17437.5 5812.5 | 69187.5 53812.5 30750 | 90000"),
        nucleolus="52687.5 24468.75 12843.75",
    ),
    "Oh and Shin's manufacturers": Example(
        f"Oh and Shin (2012), {CORRECTED}",
        table("375144 245280 211239 | 568232 551055 452411 | 772500", cost=True),
        nucleolus="331695.25 233051.25 207753.5",
    ),
    "the Tennessee Valley Authority": Example(
        f"Straffin and Heaney, and Driessen (1988), through {VIGNETTE}",
        table("163520 140826 250096 | 301607 378821 367370 | 412584", cost=True),
        shapley="117829 100756.5 193998.5",
        nucleolus="116234 93540 202810",
        tau="3568202101/30374 6023607339/60748 11903641291/60748",
    ),
    "linear production": Example(
        "R package coopProductGame 2.0, help pages of nucleolus and shapleyValue",
        table("68 102 0 | 170 710 762 | 992"),
        shapley="229 272 491",
        nucleolus="149 192 651",
    ),
    # Bankruptcy.
    "the Talmud's estate of 100": Example(
        f"Aumann and Maschler (1985), through {VIGNETTE}",
        sg.bankruptcy(100, [100, 200, 300]),
        nucleolus="100/3 100/3 100/3",
    ),
    "the Talmud's estate of 200": Example(
        f"Aumann and Maschler (1985), through {VIGNETTE} and Prenucleolus.Rd",
        sg.bankruptcy(200, [100, 200, 300]),
        nucleolus="50 75 75",
        prenucleolus="50 75 75",
    ),
    "four creditors": Example(
        f"{MATTUGAMES}, sections 2.5 and 2.10",
        sg.bankruptcy(250, [60, 90, 150, 210]),
        {"weighted_shapley": ["0.4", "0.1", "0.2", "0.3"]},
        shapley="175/6 265/6 445/6 205/2",
        weighted_shapley="2507/63 1789/84 3856/63 10727/84",
        tau="500/17 750/17 1250/17 1750/17",
        nucleolus="30 45 75 100",
        prenucleolus="30 45 75 100",
        core_vertices="0 0 40 210 | 0 0 150 100 | 0 40 0 210 | 0 90 0 160 | 0 90 150 10"
        " | 10 90 150 0 | 40 0 0 210 | 60 0 0 190 | 60 0 150 40 | 60 40 150 0 | 60 90 0 100"
        " | 60 90 100 0",
    ),
}

# The Electoral College of the United States in 2000, where 270 votes win: how many states have
# each number of votes, from usinfo.org/oap/na77.htm.
ELECTORAL_STATES = {
    54: 1, 33: 1, 32: 1, 25: 1, 23: 1, 22: 1, 21: 1, 18: 1, 15: 1, 14: 1, 13: 2, 12: 2, 11: 4,
    10: 2, 9: 2, 8: 6, 7: 3, 6: 2, 5: 4, 4: 6, 3: 8,
}  # fmt: skip
# The Banzhaf value of a state with so many votes, and its normalized index, to six places. From
# Sidran, www.cs.uiowa.edu/~dsidran/2000%20Power%20Indices.htm.
ELECTORAL_POWER = {
    54: "0.466454 0.111428", 33: "0.259586 0.062010", 32: "0.251214 0.060011",
    25: "0.193864 0.046311", 23: "0.177844 0.042484", 22: "0.169885 0.040583",
    21: "0.161958 0.038689", 18: "0.138349 0.033049", 15: "0.114964 0.027463",
    14: "0.107211 0.025611", 13: "0.099477 0.023763", 12: "0.091760 0.021920",
    11: "0.084059 0.020080", 10: "0.076372 0.018244", 9: "0.068699 0.016411",
}  # fmt: skip

# Tsai, Yeh and Ravikumar, Faith-Shap, Table 1, through github.com/tml-tuebingen/nshap,
# Example3.ipynb. Among 11 players, s > 1 are worth s - p s(s - 1)/2, and fewer are worth 0.
# For each p: what every player gets, and what every pair gets.
INTERACTIONS = {
    "1/10": (
        {"shapley": "1/2", "banzhaf": "521/1024"},
        {"shapley": "0", "banzhaf": "-291/2560", "shapley_taylor": "1/10"},
    ),
    "1/5": (
        {"shapley": "0", "banzhaf": "9/1024"},
        {"shapley": "-1/10", "banzhaf": "-547/2560", "shapley_taylor": "0"},
    ),
}


class Solution(NamedTuple):
    """Somebody's working as arguments for `check_work`, and the places in it that are wrong."""

    game: sg.Game
    work: dict
    wrong: frozenset = frozenset()


def rows(text):
    """Return the rows of three players' six orders, given from ABC to CBA. A dash is a blank."""
    cells = [[None if x == "-" else x for x in row.split()] for row in text.split("|")]
    return dict(zip(permutations("ABC"), cells, strict=True))


def pivots(names, players):
    """Return the rows of all the orders, given each one's pivot in dictionary order."""
    return {
        order: [str(int(player == pivot)) for player in players]
        for order, pivot in zip(permutations(players), names.replace(" ", ""), strict=True)
    }


def marginals_at(players, *orders):
    return frozenset(("marginal", (tuple(order), p)) for order in orders for p in players)


def values_at(players):
    return frozenset(("value", player) for player in players)


BY_SIZE = {"0": "1/3", "1": "1/6", "2": "1/3"}

# Numbers printed on public teaching pages, whose addresses were not kept. The wrong places are
# model-labelled, and were confirmed by exact recomputation.
SOLUTIONS = {
    "one row in arrival order": Solution(
        table("10 30 40 | 50 60 80 | 200"),
        {
            "marginals": rows(
                "10 40 150 | 10 50 140 | 20 30 150 | 120 30 50 | 20 140 40 | 120 40 40"
            ),
            "values": [None, None, None],
        },
        marginals_at("BC", "ACB"),
    ),
    "no term for the empty coalition": Solution(
        table("0 -1 | 1"), {"weights": {"1": "1/2"}, "values": ["1", "1/2"]}, values_at("B")
    ),
    "six wrong pivots that cancel": Solution(
        table("0 0 0 | 1 0 0 | 1"),
        {"marginals": pivots("AA BB AB", "ABC"), "values": ["3/6", "3/6", "0/6"]},
        marginals_at("AB", *permutations("ABC")),
    ),
    "A's terms given to B": Solution(
        table("1 2 3 | 3 4 5 | 6"),
        {
            "weights": BY_SIZE,
            "terms": {
                "A": {"": "1/3", "B": "1/6", "C": "1/6", "B,C": "1/3"},
                "B": {"": "1/3", "A": "1/6", "C": "1/6"},
            },
            "values": ["1", None, None],
        },
        frozenset(("term", ("B", frozenset(joined))) for joined in ("", "A", "C")),
    ),
    "three wrong values with the right total": Solution(
        table("0 0 0 | 50 70 60 | 100"), {"values": ["37,5", "27,5", "35,0"]}, values_at("ABC")
    ),
    "one player's column": Solution(
        table("12 6 9 | 24 27 15 | 36"),
        {
            "marginals": rows("- 12 - | - 9 - | - 6 - | - 6 - | - 9 - | - 6 -"),
            "values": ["17", "8", "11"],
        },
    ),
    "mixed numbers": Solution(
        table("5 9 16 | 9 16 20 | 20"),
        {
            "marginals": rows("5 4 11 | 5 4 11 | 0 9 11 | 0 9 11 | 0 4 16 | 0 4 16"),
            "values": ["1 2/3", "5 2/3", "12 2/3"],
        },
    ),
    "values alone, from the axioms": Solution(
        table("2 0 0 | 2 2 6 | 8"), {"values": ["2", "3", "3"]}
    ),
    "sums over six": Solution(
        table("100 125 50 | 270 375 350 | 500"),
        {
            "marginals": rows(
                "100 170 230 | 100 125 275 | 145 125 230 | 150 125 225 | 325 125 50 | 150 300 50"
            ),
            "values": ["970/6", "970/6", "1060/6"],
        },
    ),
    "three runways": Solution(
        table("1500 2200 3000 | 2200 3000 3000 | 3000"),
        {
            "marginals": rows(
                "1500 700 800 | 1500 0 1500 | 0 2200 800 | 0 2200 800 | 0 0 3000 | 0 0 3000"
            ),
            "values": ["500", "850", "1650"],
        },
    ),
    "the pivots of four voters": Solution(
        table("0 0 0 0 | 0 1 0 1 0 0 | 1 1 1 1 | 1"),
        {
            "marginals": pivots("CDCCBC CDCCAC AABBAB BCACAB", "ABCD"),
            "values": ["6/24", "6/24", "10/24", "2/24"],
        },
    ),
    "terms rounded to two places": Solution(
        table("76.56 66.58 63.25 | 87.77 76.56 67.86 | 92.29"),
        {
            "weights": BY_SIZE,
            "terms": {"A": {"": "25.52", "B": "3.53", "C": "2.22", "B,C": "8.14"}},
            "values": ["39.41", None, None],
        },
    ),
    "weights in sixths": Solution(
        table("20 20 60 | 60 70 70 | 100"),
        {"weights": {"0": "2/6", "1": "1/6", "2": "2/6"}, "values": ["25", None, None]},
    ),
}
