"""Games: tables, functions, algebra, families and properties."""
