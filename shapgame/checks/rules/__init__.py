"""Testing allocation rules against axioms.

`axioms` states each axiom once. `search` tries it on the games of `sample_games`, `proof` on a game
of the unknowns of `linear_forms`, and `uniqueness` solves it for an unknown rule.
"""
