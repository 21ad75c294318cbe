"""The working of the Shapley value, and its typical mistakes.

`tables` shows the working. In marking, `slips` explains wrong marginals and terms,
`follow_through` carries them on to the sums and values, and `wrong_formulas` explains the rest.
"""
