"""Checks of allocations, rules and worked answers. Each returns a `Report`."""

from shapgame.checks.axioms import check_axioms
from shapgame.checks.report import Finding, Report

__all__ = ["Finding", "Report", "check_axioms"]
