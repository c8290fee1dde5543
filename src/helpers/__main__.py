"""`python -m helpers` is the `eventbook` command."""

from helpers.cli import program

if __name__ == "__main__":
    program()
