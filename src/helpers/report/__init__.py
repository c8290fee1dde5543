"""Plots, tables and the HTML reports."""
