"""What a working is made of.

A `working` is a class whose methods are `steps`. A step's cells hold one of the `kinds`, which
reads what is `written`. The `layout` puts cells in tables, and `places` finds them in a file.
"""
