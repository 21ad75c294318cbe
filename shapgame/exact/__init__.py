"""Exact arithmetic: reading numbers, fraction-free vectors and subset transforms."""
