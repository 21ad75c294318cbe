"""Testing allocation rules against axioms.

`catalogue` states each axiom once. `search` tries it on the games of `samples`, `proof` on the
unknown game of `unknowns`, and `uniqueness` solves it for an unknown rule.
"""
