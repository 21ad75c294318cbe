"""The working of the Shapley value, which has four layouts and a marker of its own.

`steps` has the rules, `tables` the layouts, and `working` puts the parts together. In marking,
`slips` explains wrong marginals and terms, `follow_through` carries them on to the sums and values
without listing all n! orders, and `wrong_formulas` explains the rest.
"""
