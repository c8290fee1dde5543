import argparse
import math
from dataclasses import dataclass

import numpy as np
import pytest

from helpers import InputError
from helpers.core.options import add_options, given_options, option, options_of
from helpers.events.options import EventOptions


@dataclass(eq=False, kw_only=True)
class Wider(EventOptions):
    top_words: int = option(20, "words to keep", "N", kind=int, least=1)
    omega: float | None = option(None, "deviations", "X", kind=float)
    each: object = None


def parser_of(**chosen):
    parser = argparse.ArgumentParser()
    add_options(parser, Wider, **chosen)
    return parser


def test_a_field_becomes_an_option_with_its_help_and_default():
    words = " ".join(parser_of().format_help().split())
    assert "--top-words N words to keep (default: 20)" in words and "coarser ones (default: 1) " in words
    assert "--each" not in words and "None" not in words
    arguments = parser_of().parse_args(["--top-words", "3", "--seed", "0"])
    assert given_options(arguments, Wider) == {"top_words": 3, "seed": 0}


def test_a_command_takes_some_of_the_options():
    assert vars(parser_of(only=["seed", "omega"], without=["omega"]).parse_args([])) == {"seed": None}


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("seed", -1, "seed must be a whole number between 0 and 4,294,967,295, not -1"),
        ("seed", 10**400, "seed must be"),
        ("seed", 1.5, "seed must be"),
        ("seed", None, "seed must be"),
        ("top_words", 0, "a whole number of 1 or more"),
        ("omega", math.nan, "omega must be a number, not nan"),
        ("omega", -math.inf, "omega must be"),
        ("detail", "fine", "detail must be a number between 0.05 and 20"),
        ("method", "best", "no method 'best'"),
        ("event_horizon", "soon", "not a span"),
    ],
)
def test_a_bad_value_is_refused_from_python_and_as_typed(name, value, cause):
    with pytest.raises(InputError, match=cause):
        Wider(**{name: value}).check()
    with pytest.raises(InputError, match=cause):
        options_of(Wider)[name].read(name, str(value))


def test_good_values_pass():
    Wider(seed=np.int64(3), detail=2, method=object()).check()
    assert options_of(Wider)["detail"].read("detail", "0.5") == 0.5
