"""Marking somebody's working.

The `sheet` files what is written as `entries`, and `follow_through` explains those that are off.
`check_work` gives the verdict, with the `score` and the `marked_sheet`.
"""
