"""Every solution concept, once. The command, the playground and the manual's table read this."""

from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import partial
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from shapgame.errors import InputError
from shapgame.games.properties.roles import veto_players
from shapgame.solutions.families.division_rules import (
    constrained_equal_awards,
    constrained_equal_losses,
    division_rules,
    proportional_division,
    talmud,
)
from shapgame.solutions.families.spanning_tree import bird
from shapgame.solutions.power.indices import deegan_packel, holler, johnston
from shapgame.solutions.power.voter_roles import voter_roles
from shapgame.solutions.power.winning import minimal_winning, swings, winning
from shapgame.solutions.stability.core import core, least_core
from shapgame.solutions.stability.core_cover import core_cover
from shapgame.solutions.stability.excess import excesses
from shapgame.solutions.stability.imputations import imputations
from shapgame.solutions.stability.kernel import kernel, prekernel
from shapgame.solutions.stability.nucleolus import nucleolus, prenucleolus
from shapgame.solutions.stability.nucleolus_variants import (
    modiclus,
    per_capita_nucleolus,
    proportional_nucleolus,
)
from shapgame.solutions.stability.weber import weber_set
from shapgame.solutions.values.aumann_dreze import aumann_dreze
from shapgame.solutions.values.banzhaf import banzhaf
from shapgame.solutions.values.dividends import dividends
from shapgame.solutions.values.egalitarian import equal_division, equal_surplus
from shapgame.solutions.values.gately import gately
from shapgame.solutions.values.interactions import interactions
from shapgame.solutions.values.myerson import myerson
from shapgame.solutions.values.owen import owen
from shapgame.solutions.values.semivalue import semivalue
from shapgame.solutions.values.shapley import shapley
from shapgame.solutions.values.solidarity import solidarity
from shapgame.solutions.values.tau import minimal_rights, tau, utopia_payoffs
from shapgame.solutions.values.weighted_shapley import weighted_shapley
from shapgame.wording import quoted


class Parameter(NamedTuple):
    """An argument of a concept besides the game.

    `option` is its name in the command, `kind` says how its text is read, and `example` is such a
    text for the players A, B and C.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.Parameter("alpha", option="alpha", kind="number", example="1/2").required
    True
    """

    name: str
    option: str
    kind: Literal["amounts", "unions", "edges", "number", "count", "word"]
    example: str
    required: bool = True


class Concept(NamedTuple):
    """A solution concept, as `CONCEPTS` lists it under its name.

    Attributes
    ----------
    name : str
        As the command and `derive` take it.
    title : str
        As a textbook names it.
    solve : callable
        The function of a game, and of the parameters by keyword.
    summary : str
        What it gives, in a line.
    parameters : tuple
        Its other arguments.
    domain : str
        The kind of game that it is defined for, if not every game.

    Examples
    --------
    >>> import shapgame as sg
    >>> concept = sg.CONCEPTS["tau"]
    >>> concept.title, concept.solve(sg.Game({"A": 5, "B": 3, "A,B": 10}))
    ('Tau value', {'A': 6, 'B': 4})
    """

    name: str
    title: str
    solve: Callable[..., Any]
    summary: str
    parameters: tuple[Parameter, ...] = ()
    domain: Literal["any", "simple", "bankruptcy", "spanning tree"] = "any"


_WEIGHTS = Parameter("weights", "weights", "amounts", "1,2,3")
_SIZE_WEIGHTS = Parameter("weights", "weights", "amounts", "1/2,0,1/2")
_PAYOFFS = Parameter("x", "allocation", "amounts", "7,5,3")
_UNIONS = Parameter("unions", "unions", "unions", "A,B;C")
_EDGES = Parameter("edges", "edges", "edges", "A-B;B-C")
_ORDER = Parameter("order", "order", "count", "2", required=False)
_INDEX = Parameter("index", "index", "word", "shapley_taylor", required=False)

# fmt: off
TOPICS: Mapping[str, Sequence[Concept]] = {
    "Values": [
        Concept("shapley", "Shapley value", shapley,
                "The mean marginal contribution over arrival orders"),
        Concept("banzhaf", "Banzhaf value", banzhaf,
                "The mean marginal contribution over coalitions"),
        Concept("banzhaf_normalized", "Normalised Banzhaf value", partial(banzhaf, normalize=True),
                "The Banzhaf values, scaled to sum to 1"),
        Concept("semivalue", "Semivalue", semivalue,
                "The mean marginal contribution, with a weight for each size", (_SIZE_WEIGHTS,)),
        Concept("weighted_shapley", "Weighted Shapley value", weighted_shapley,
                "A part of each dividend in proportion to the player's weight", (_WEIGHTS,)),
        Concept("owen", "Owen value", owen,
                "The mean over the orders that keep each union together", (_UNIONS,)),
        Concept("aumann_dreze", "Aumann-Drèze value", aumann_dreze,
                "The Shapley value within each union", (_UNIONS,)),
        Concept("myerson", "Myerson value", myerson,
                "The Shapley value when only connected players cooperate", (_EDGES,)),
        Concept("tau", "Tau value", tau,
                "The efficient compromise between minimal rights and utopia payoffs"),
        Concept("utopia_payoffs", "Utopia payoffs", utopia_payoffs,
                "What each player adds by coming last"),
        Concept("minimal_rights", "Minimal rights", minimal_rights,
                "The most that each can keep when their partners get their utopia payoffs"),
        Concept("gately", "Gately point", gately,
                "The imputation at which all have the same propensity to disrupt"),
        Concept("solidarity", "Solidarity value", solidarity,
                "The Shapley formula, with the mean of the members' marginal contributions"),
        Concept("equal_division", "Equal division", equal_division,
                "v(N)/n for everyone"),
        Concept("equal_surplus", "Equal surplus", equal_surplus,
                "The stand-alone worth, and an equal part of the rest"),
        Concept("dividends", "Harsanyi dividends", dividends,
                "What each coalition makes beyond its parts"),
        Concept("interactions", "Interaction indices", interactions,
                "What small groups add by being together", (_ORDER, _INDEX)),
    ],
    "Voting power": [
        Concept("deegan_packel", "Deegan-Packel index", deegan_packel,
                "Each minimal winning coalition, split equally among its members", domain="simple"),
        Concept("holler", "Holler index", holler,
                "Each membership of a minimal winning coalition", domain="simple"),
        Concept("johnston", "Johnston index", johnston,
                "Each winning coalition, split equally among its critical members",
                domain="simple"),
        Concept("swings", "Swings", swings,
                "The winning coalitions in which each voter is critical", domain="simple"),
        Concept("voter_roles", "Voters' roles", voter_roles,
                "Who is a dictator, has a veto, or is null (a textbook's dummy)", domain="simple"),
        Concept("winning", "Winning coalitions", winning,
                "The coalitions that are worth 1", domain="simple"),
        Concept("minimal_winning", "Minimal winning coalitions", minimal_winning,
                "The winning coalitions that can spare no member", domain="simple"),
        Concept("veto_players", "Veto players", veto_players,
                "The players without whom no coalition wins", domain="simple"),
    ],
    "Stability": [
        Concept("excesses", "Excesses", excesses,
                "What each coalition would gain by leaving", (_PAYOFFS,)),
        Concept("imputations", "Imputations", imputations,
                "The efficient payoffs that no single player would leave"),
        Concept("core", "Core", core,
                "The efficient payoffs that no coalition would leave"),
        Concept("least_core", "Least core", least_core,
                "The efficient payoffs whose largest excess is least"),
        Concept("core_cover", "Core cover", core_cover,
                "The efficient payoffs between minimal rights and utopia payoffs"),
        Concept("weber_set", "Weber set", weber_set,
                "The mixtures of the marginal vectors"),
        Concept("kernel", "Kernel", kernel,
                "The imputations at which no player outweighs another"),
        Concept("prekernel", "Prekernel", prekernel,
                "The efficient payoffs at which all maximum surpluses balance"),
        Concept("nucleolus", "Nucleolus", nucleolus,
                "The imputation whose largest excesses are least, in turn"),
        Concept("prenucleolus", "Prenucleolus", prenucleolus,
                "The efficient payoffs whose largest excesses are least, in turn"),
        Concept("per_capita_nucleolus", "Per-capita nucleolus", per_capita_nucleolus,
                "The nucleolus of the excesses per member"),
        Concept("proportional_nucleolus", "Proportional nucleolus", proportional_nucleolus,
                "The nucleolus of the excesses as parts of the coalitions' worths"),
        Concept("modiclus", "Modiclus", modiclus,
                "The efficient payoffs whose differences of excesses are least, in turn"),
    ],
    "Bankruptcy and networks": [
        Concept("constrained_equal_awards", "Constrained equal awards", constrained_equal_awards,
                "The same award for all, up to each claim", domain="bankruptcy"),
        Concept("constrained_equal_losses", "Constrained equal losses", constrained_equal_losses,
                "The same loss for all, up to each claim", domain="bankruptcy"),
        Concept("proportional_division", "Proportional division", proportional_division,
                "The same fraction of every claim", domain="bankruptcy"),
        Concept("talmud", "Talmud rule", talmud,
                "Equal awards up to half of each claim, then equal losses", domain="bankruptcy"),
        Concept("division_rules", "Division rules compared", division_rules,
                "The four rules and the Shapley value in one table", domain="bankruptcy"),
        Concept("bird", "Bird's rule", bird,
                "The first link on each player's way to the source", domain="spanning tree"),
    ],
}
# fmt: on

CONCEPTS: Mapping[str, Concept] = MappingProxyType(
    {concept.name: concept for concepts in TOPICS.values() for concept in concepts}
)
"""Every solution concept by name, each a `Concept`."""


def plain_name(name: str) -> str:
    """Return a name as the catalogue spells it, whatever its case and hyphens."""
    return str(name).strip().lower().replace("-", "_")


def find_concept(name: str, among: Mapping[str, Concept] = CONCEPTS) -> Concept:
    """Return the concept of a name, or say which name may have been meant."""
    if concept := among.get(plain_name(name)):
        return concept
    close = get_close_matches(plain_name(name), among, 1)
    hint = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(among)}."
    raise InputError(f"There is no concept {quoted(name)}. {hint}")
