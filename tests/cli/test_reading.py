import argparse

import pandas as pd
import pytest

from helpers.cli.reading import add_reading_options, read


def parse(*options):
    parser = argparse.ArgumentParser()
    add_reading_options(parser)
    return parser.parse_args(options)


@pytest.mark.parametrize(("order", "day"), [("--day-first", "2020-02-01"), ("--month-first", "2020-01-02")])
def test_options_reach_the_reader(tmp_path, order, day):
    (tmp_path / "a.csv").write_text("when,what\n01/02/2020 10:00,Fire\n")
    arguments = parse("--column", "text=what", "--column", "Time=when", "--timezone", "Asia/Tokyo", order)
    posts = read([tmp_path / "a.csv"], arguments).posts
    assert posts[["time", "text"]].values.tolist() == [[pd.Timestamp(f"{day}T01:00Z"), "Fire"]]


def test_a_column_without_a_name_is_refused(capsys):
    with pytest.raises(SystemExit):
        parse("--column", "Tweet")
    assert "like text=NAME" in capsys.readouterr().err
