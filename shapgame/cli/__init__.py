"""The shapgame command."""
