"""Testing allocation rules against axioms.

`axioms` states each axiom once, and `classes` each class of games. `search` tries an axiom on the
games of `sample_games`. `proof` settles it: by `every_game` of a finite class, or else by
`statements` about games of unknowns, for which `formulas` stands in for the rule. `uniqueness`
solves the axioms for an unknown rule.
"""
