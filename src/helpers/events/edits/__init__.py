"""Corrections of a result: their file, their effect on the labels, and their history."""
