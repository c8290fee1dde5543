"""The text matchers of Peng et al.'s Table I, a file each. `methods.py` lists them; see docs/matchers.md."""
