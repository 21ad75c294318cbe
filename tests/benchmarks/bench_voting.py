"""Real voting systems.

Every row builds its game afresh. The 500 voters with weights up to 100 are in the suite `course`.
"""

import numpy as np

import shapgame as sg
from tests.benchmarks.harness import Row, seconds
from tests.voting_systems import POPULATIONS, chamber, eu_council, us_federal


def exact_populations():
    """Give the round figures every digit, so that no common unit helps."""
    rng = np.random.default_rng(0)
    return {state: 1000 * size + int(rng.integers(1000)) for state, size in POPULATIONS.items()}


def triple_majority():
    """A head count and two unrelated sets of nine-digit weights, as with people and money."""
    people = exact_populations()
    rng = np.random.default_rng(1)
    money = {state: int(size * rng.uniform(0.4, 2)) for state, size in people.items()}
    return eu_council(people) & sg.weighted_voting(money, "65%")


def two_parliaments():
    """Two chambers of 30 parties each, with about 600 seats."""
    rng = np.random.default_rng(0)
    lower, upper = ({f"{c}{i}": int(rng.integers(1, 41)) for i in range(30)} for c in "LU")
    signed = sg.weighted_voting(lower, "majority") & sg.weighted_voting(upper, "majority")
    return (signed & chamber(["head of state"], 1)) | sg.weighted_voting(lower, "2/3")


SYSTEMS = {
    "EU Council, 27 states": lambda: eu_council(exact_populations()),
    "US federal system, 537 voters": us_federal,
    "27 states with two sets of nine-digit weights": triple_majority,
    "Two chambers of 30 parties": two_parliaments,
}
CONCEPTS = {"Shapley value": sg.shapley, "Banzhaf value": sg.banzhaf, "Roles": sg.voter_roles}


def rows(options):
    for system, build in SYSTEMS.items():
        for title, concept in CONCEPTS.items():
            taken = seconds(lambda concept=concept, build=build: concept(build()))
            yield Row(f"{title}, {system}", taken, "one second", 1.0, goal=1)
    yield Row("A trade in the EU Council", seconds(lambda: sg.check_weighted(eu_council())))
