"""Running ordinary code on unknown numbers, and following each comparison both ways.

`linear_forms` is the algebra. `unknowns` wraps a form as a number, and runs code on such numbers
for one case. `explore` finds all the cases, for which it asks `solver` for points not yet covered.
"""
