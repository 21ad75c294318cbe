"""Checks of allocations, rules and worked answers. Each returns a `Report`."""

from shapgame.checks.axioms import check_axioms
from shapgame.checks.report import Finding, Report
from shapgame.checks.work import check_work

__all__ = ["Finding", "Report", "check_axioms", "check_work"]
