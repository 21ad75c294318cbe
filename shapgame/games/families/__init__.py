"""Games given by a few numbers, one family a module. None needs a table until asked for one."""
