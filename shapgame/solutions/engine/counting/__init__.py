"""Counting orders, swings and winning coalitions without listing them."""
