"""scikit-learn: its outputs, its Pipelines, its linear models and its trees.

Only the readers touch private attributes. The outputs come from public methods alone, so a model
can still be explained when one of those attributes has moved.
"""
