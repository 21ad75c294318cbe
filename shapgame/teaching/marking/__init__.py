"""Marking somebody's working.

`sheet` files each written number as one of the `entries`, `check_work` has the wrong ones explained
by the concept's folder in `workings`, and `marked_sheet` shows the result.
"""
