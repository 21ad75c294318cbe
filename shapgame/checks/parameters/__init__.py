"""Answering "for which b?" of a game that holds symbols.

`questions` has `where` and `by_cases`. `symbols` turns sympy's expressions into unknowns and back,
`answers` compares what a concept returns in different cases, `conditions` writes a region as a
person would, `binding` says which inequality a bound comes from, and `result` displays it all.
"""
