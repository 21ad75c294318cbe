"""Checks of games, allocations and rules. Each returns a `Report`."""

from shapgame.checks.allocation import check_axioms
from shapgame.checks.properties import (
    check_concave,
    check_constant_sum,
    check_convex,
    check_essential,
    check_monotone,
    check_simple,
    check_subadditive,
    check_superadditive,
)
from shapgame.checks.report import Finding, Report
from shapgame.checks.rules.axioms import AXIOMS, Axiom, Claim
from shapgame.checks.rules.proof import prove
from shapgame.checks.rules.search import check_rule
from shapgame.checks.rules.uniqueness import AxiomSolution, independence_rules, solve_axioms
from shapgame.checks.stability import check_balanced, check_core, check_nucleolus

__all__ = [
    "AXIOMS",
    "Axiom",
    "AxiomSolution",
    "Claim",
    "Finding",
    "Report",
    "check_axioms",
    "check_balanced",
    "check_concave",
    "check_constant_sum",
    "check_convex",
    "check_core",
    "check_essential",
    "check_monotone",
    "check_nucleolus",
    "check_rule",
    "check_simple",
    "check_subadditive",
    "check_superadditive",
    "independence_rules",
    "prove",
    "solve_axioms",
]
