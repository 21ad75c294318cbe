"""Marking a worked Shapley value.

`sheet` reads the entries, `slips` explains wrong marginals and terms, `totals` follows them
through to the sums, `mistakes` names wrong formulas, and `marked` shows the result.
"""
