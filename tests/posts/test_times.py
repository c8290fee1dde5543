import time

import pandas as pd
import pytest

from helpers import InputError
from helpers.posts import load_posts, read_posts

INSTANT = pd.Timestamp("2014-06-18T16:20:00Z")
SPELLINGS = """1403108400|1403108400000|1403108400000000|1403108400000000000|1403108400.0|1.4031084e+09|20140618162000
2014-06-18T16:20:00Z|2014-06-18 16:20|2014-06-18T18:20:00+02:00|2014-06-18 11:20:00 -0500|20140618T162000Z
Wed Jun 18 16:20:00 +0000 2014|Wed Jun 18 18:20:00 +0200 2014|Wed, 18 Jun 2014 16:20:00 GMT|2014-06-18 16:20:00 UTC
Wed Jun 18 2014 18:20:00 GMT+0200 (Central European Summer Time)|2014-06-18 12:20:00 EDT|2014-06-18 18:20 +0200 CEST
18/06/2014 16:20|18.06.2014, 16:20:00|18/6/14 16:20|16:20 18-06-2014|2014/6/18 16:20|2014年6月18日 16:20|18-Jun-14 16:20
June 18, 2014 at 4:20 PM|18th June 2014 4:20pm|18 JUN 2014 16:20|18jun2014 16:20:00|2014-06-18 16:20:00,000
2014-06-18T18:20:00+02:00[Europe/Paris]|Wed Jun 18 09:20:00 PDT 2014|2014-06-18 18:20:00+02|2014-06-19 00:20 UTC+8
Jun 18, 2014 · 4:20 PM UTC|4:20 PM - 18 Jun 2014
2014-06-18 13:20:00 BRT|2014-06-19 02:20:00 AEST|'2014-06-18T16:20:00Z'
2014-06-18 18:20 (CEST)|Jun 18, 2014 @ 16:20:00.000|2014. 6. 18. 16:20|16:20:00 18 Jun 2014 GMT|201406181620
2014-6-18 16:20:0|2014-06-18T1620Z|18 Jun 2014 18:20  +0200|18 Jun 2014 16:20:00.0000009"""
SPELLINGS = SPELLINGS.replace("\n", "|").split("|")


def frame(times):
    return pd.DataFrame({"id": [f"{i:03}" for i in range(len(times))], "time": times, "text": "a"})


def instants(times, **options):
    return read_posts(frame(times), **options).sort_values("id")["time"].tolist()


@pytest.fixture(autouse=True)
def machine_far_from_utc():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "America/New_York")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize("spelling", [*SPELLINGS, "6/18/2014 4:20 PM", "41808.680555556", 1403108400, 1403108400000.0])
def test_each_spelling(spelling):
    assert instants([spelling]) == [INSTANT]


def test_all_spellings_in_one_column():
    assert instants(SPELLINGS) == instants(SPELLINGS[::-1]) == [INSTANT] * len(SPELLINGS)


@pytest.mark.parametrize("zone", ["Europe/Paris", "europe/paris", "+02:00", "UTC+2"])
def test_timezone_covers_only_times_without_one(zone):
    assert instants(["2014-06-18 18:20", "2014-06-18T16:20:00Z", "1403108400"], timezone=zone) == [INSTANT] * 3
    assert instants(pd.to_datetime(["2014-06-18 18:20"]), timezone=zone) == [INSTANT]


def test_hours_that_the_clocks_repeat_or_skip():
    times = instants(["2014-10-26 02:30", "2014-03-30 02:30"], timezone="Europe/Paris")
    assert times == [pd.Timestamp("2014-10-26T00:30Z"), pd.Timestamp("2014-03-30T01:30Z")]


def test_fractions_are_kept():
    assert instants(["2014-06-18T16:20:00.25Z", "1403108400250"]) == [INSTANT + pd.Timedelta("250ms")] * 2


def test_the_whole_column_settles_day_and_month():
    assert instants(["01/02/2020", "13/02/2020"])[0] == pd.Timestamp("2020-02-01T00:00Z")
    assert instants(["01/02/2020", "02/13/2020"])[0] == pd.Timestamp("2020-01-02T00:00Z")
    assert instants(["01/02/2020"], dayfirst=True) == instants(["02/01/2020"], dayfirst=False)
    assert instants(["02/02/2020"]) == [pd.Timestamp("2020-02-02T00:00Z")]


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (["02/02/2020", "01/02/2020"], "line 2: no date .* '01/02/2020' has the day or the month first.*--day-first"),
        (["Sat 01/02/2020 10:00"], "the day or the month first"),
        (["13/02/2020", "02/13/2020"], "line 2: '02/13/2020' has the month first, but '13/02/2020'"),
        (["1.40311E+12", "1.40312E+12"], "line 1: a spreadsheet has rounded the time"),
        (["2014-06-18 16:20 CST"], "zone of '2014-06-18 16:20 CST' is unclear"),
    ],
)
def test_doubtful_columns_are_refused(times, message):
    with pytest.raises(InputError, match=message):
        instants(times)


def test_an_unknown_zone_is_refused():
    with pytest.raises(InputError, match="'Mars' is not a time zone"):
        instants([INSTANT], timezone="Mars")


@pytest.mark.parametrize(
    "value", ["now", "16:20", "June 18", "2014-13-06", "2014-02-30", "01 02 2014 16:20", "0", "0001-01-01", "9" * 19]
)
def test_no_time_is_made_up(value):
    assert load_posts(frame(["1403108400", value])).skipped["cause"].tolist() == ["unreadable time"]


@pytest.mark.parametrize(
    "value",
    ["June 18 16:20", "June 2014", "14-06-18", "2014-06-18 25:20", "2014-06-18 4pm CST", "18 Jun 2014 16:20 0200"],
)
def test_no_part_of_a_date_is_guessed(value):
    assert load_posts(frame(["1403108400", value])).skipped["cause"].tolist() == ["unreadable time"]


def test_a_date_against_the_named_order_is_not_turned_round():
    reading = load_posts(frame(["01/02/70", "2020-01-02", "02/13/2020"]), dayfirst=True)
    assert reading.posts["time"].dt.strftime("%F").tolist() == ["1970-02-01", "2020-01-02"]


def test_date_and_hour_in_two_columns():
    posts = read_posts(pd.DataFrame({"Date": ["18/06/2014"], "Time": ["4:20 PM"], "Tweet": ["a"]}))
    assert posts["time"].tolist() == [INSTANT]


def test_tweet_ids_supply_the_time(save):
    tweet_id = ((1403108400123 - 1288834974657) << 22) + 99
    reading = load_posts(save(f"tweet id, tweet\n'{tweet_id}',a\n4.79E+17,b\n"))
    assert reading.posts[["id", "time"]].values.tolist() == [[str(tweet_id), INSTANT + pd.Timedelta("123ms")]]
    assert reading.skipped["cause"].tolist() == ["no time"]
    with pytest.raises(InputError, match="no time column"):
        read_posts(save(f"id,text\n{8 * 10**18 + 1},an id from the future\n"))


@pytest.mark.parametrize(
    "layout",
    [
        "%m/%d/%Y %I:%M:%S %p",
        "%B %d, %Y %I:%M %p",
        "%I:%M%p %d %b %Y",
        "%d.%m.%y %H:%M",
        "%Y-%m-%d %H:%M:%S %p",
        "%a, %d %b %Y %H:%M:%S %z",
    ],
)
def test_strftime_is_undone_round_the_clock(layout):
    times = pd.date_range("2020-01-01", periods=200, freq="757min", tz="UTC")
    assert instants(times.strftime(layout)) == times.tolist()
