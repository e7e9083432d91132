"""Dates give the parts that pandas gives, however they are spelt."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import nbsql
from tests.derive.examples import START, assert_values, features, quietly, shop, values
from tests.portability import clients

pytestmark = quietly

WITH_CLOCK = [
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%S.000Z",
    "%Y-%m-%dT%H:%M",
    "%Y/%m/%d %H:%M:%S UTC",
    "%d/%m/%Y %H:%M",
    "%-m/%-d/%y %-I:%M %p",
    "%d.%m.%Y, %H:%M:%S",
    "%a, %d %b %Y %H:%M:%S GMT",
    "%B %-d, %Y at %I:%M%p",
    "%d%b%Y:%H:%M:%S",
    "%Y%m%dT%H%M%S",
    "%Y%m%d%H%M%S",
    " %Y年%-m月%-d日 %H:%M ",
]


def rows(size=200):
    random = np.random.default_rng(0)
    minutes = pd.to_timedelta(random.integers(-(10**6), 10**6, size), "min")
    return pd.DataFrame({"at": START + minutes, "y": random.choice(["yes", "no"], size)}).assign(
        now=START
    )


def parts(times):
    found = {
        "weekday(at)": times.dt.day_name(),
        "hour(at)": times.dt.hour.astype(str),
        "month(at)": times.dt.month_name(),
        "days(at, now)": (START - times) / pd.Timedelta("1D"),
    }
    return pd.DataFrame(found)


def train(source, **options):
    return nbsql.train(source, "y", date="at", time="now", bins="none", **options)


@pytest.fixture(scope="module")
def model():
    return train(rows())


def mixed():
    """One spelling after another, with the day first where that could be in doubt."""
    frame, spellings = rows(), [each for each in WITH_CLOCK if not each.startswith("%-m")]
    spelt = [at.strftime(spellings[n % len(spellings)]) for n, at in enumerate(frame["at"])]
    spelt[0] = frame["at"][0].tz_localize("UTC").tz_convert("Asia/Kolkata").isoformat()
    spelt[1] = frame["at"][1].tz_localize("UTC").tz_convert("America/St_Johns").strftime("%F %T %z")
    spelt[2] = str(int(frame["at"][2].timestamp()))
    return frame.assign(at=spelt, now=str(START), id=frame.index)


@pytest.mark.parametrize("spelling", WITH_CLOCK)
def test_new_rows_may_be_spelt_in_another_way(model, spelling):
    spelt = rows().assign(at=lambda frame: frame["at"].dt.strftime(spelling))
    assert_values(values(model, spelt), parts(rows()["at"]))


@pytest.mark.parametrize("unit", ["1D", "1s", "1ms", "1ns"])
def test_numbers_are_a_spreadsheets_days_or_unix_time(model, unit):
    origin = pd.Timestamp("1899-12-30" if unit == "1D" else "1970")
    numbers = rows().assign(at=lambda frame: (frame["at"] - origin) / pd.Timedelta(unit))
    assert_values(values(model, numbers), parts(rows()["at"]))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("20240229", "2024-02-29"),
        ("3rd March 2021", "2021-03-03"),
        ("5-Mar-68", "2068-03-05"),
        ("14 juillet 1789", "1789-07-14"),
        ("2 de enero de 2024", "2024-01-02"),
        ("1. Dez. 1969 12:30 am", "1969-12-01 00:30"),
        ("2023-11", "2023-11-01"),
        ("Sept 2023", "2023-09-01"),
        ("07/07/2023", "2023-07-07"),
        ("2023-12-31 23:30:00-02", "2024-01-01 01:30"),
    ],
)
def test_single_dates(model, text, meant):
    assert_values(
        values(model, {"at": text, "now": "2024-01-01"}), parts(pd.Series([pd.Timestamp(meant)]))
    )


@pytest.mark.parametrize(
    "text",
    [
        "2023-02-29",
        "31/04/2024",
        "13/13/2024",
        "soon",
        "Jan 24",
        "2024-01-02 25:00",
        "2024-01-02 09:00 EST",
        "20241301",
        "1/2/3",
    ],
)
def test_what_is_no_date_is_refused(model, text):
    with pytest.raises(nbsql.InputError, match=r"--date-format"):
        model.predict({"at": text, "now": "2024-01-01"})


@pytest.mark.parametrize("text", ["", "NA", "NaT", "0000-00-00", "1900-01-01"])
def test_a_missing_date_gives_no_evidence(model, text):
    scores = model.predict({"at": text, "now": "2024-01-01"}, na="1900-01-01")
    assert scores.p_yes[0] == pytest.approx((rows().y == "yes").mean())


def test_every_engine_reads_every_spelling(database):
    nbsql.load(mixed(), "events", db=database)
    assert_values(values(train("events", db=database), "events"), parts(rows()["at"]))
    nbsql.load(mixed().replace({mixed()["at"][5]: "2023-02-29"}), "faulty", db=database)
    with pytest.raises(nbsql.InputError, match="'2023-02-29' is not a date"):
        train("faulty", db=database, name="other")


def test_an_export_reads_every_spelling(target):
    model = train(mixed())
    target.load(mixed(), "events")
    if target.dialect == "sqlite":
        with pytest.raises(nbsql.InputError, match="read dates that are not in ISO 8601"):
            target.score(model, "events")
        return
    scores = target.score(model, "events").sort_values("id")
    np.testing.assert_allclose(scores.p_yes.astype(float), model.predict(mixed()).p_yes, atol=1e-9)


def test_a_zoned_time_gives_its_parts_in_utc_in_every_session(database, engine_name):
    zoned = rows().assign(id=range(200))
    zoned["at"] = zoned["at"].dt.tz_localize("UTC").dt.tz_convert("America/New_York")
    nbsql.load(zoned, "events", db=database)
    elsewhere = {
        "duckdb": "set timezone = 'Asia/Kolkata'; ",
        "postgresql": "set timezone = 'Asia/Kolkata'; set datestyle = 'SQL, DMY'; ",
    }.get(engine_name, "")
    if engine_name == "spark":
        database.conf.set("spark.sql.session.timeZone", "Asia/Kolkata")
    model = train("events", db=database)
    assert_values(values(model, "events"), parts(rows()["at"]))
    export = model.export(dialect=engine_name, table="events", keep="id")
    clients.run(database, f"{elsewhere}create table scores as {export}")
    scores = clients.run(database, "select * from scores order by id")
    np.testing.assert_allclose(scores.p_yes, model.predict(rows()).p_yes, atol=1e-9)


def in_doubt(spelling):
    frame = rows()
    frame = frame[frame["at"].dt.day <= 12].reset_index(drop=True)
    return frame.assign(at=frame["at"].dt.strftime(spelling)), parts(frame["at"])


@pytest.mark.parametrize("spelling", ["%d/%m/%Y %H:%M", "%m-%d-%Y %H:%M", "%y.%m.%d %H:%M"])
def test_a_day_and_month_in_doubt_need_a_format(model, spelling):
    spelt, expected = in_doubt(spelling)
    with pytest.raises(nbsql.InputError, match="say which with --date-format"):
        train(spelt)
    with pytest.raises(nbsql.InputError, match="say which with --date-format"):
        model.predict(spelt)
    assert_values(values(train(spelt, date_format=spelling), spelt), expected)
    assert_values(values(train(spelt, date_format=spelling[:8]), spelt), expected)
    assert_values(values(model, spelt, date_format=spelling), expected.drop(columns="hour(at)"))


@pytest.mark.parametrize("spelling", ["%d%m%Y%H%M", "%a %b %d %H:%M:%S %Y", "%Y-%d-%m %I.%M%p"])
def test_a_format_reads_what_no_pattern_could(spelling):
    spelt = rows().assign(at=lambda frame: frame["at"].dt.strftime(spelling))
    assert_values(values(train(spelt, date_format=spelling), spelt), parts(rows()["at"]))


def test_new_values_show_their_order_and_otherwise_have_that_of_training():
    def spelt(spelling):
        return rows().assign(at=lambda frame: frame["at"].dt.strftime(f"{spelling} %H:%M"))

    client = duckdb.connect()
    model = train(spelt("%d/%m/%Y"), db=client)
    assert_values(values(model, spelt("%m/%d/%Y")), parts(rows()["at"]))
    doubtful, expected = in_doubt("%d/%m/%Y %H:%M")
    assert_values(values(model, doubtful), expected)
    with pytest.raises(nbsql.InputError, match="spell them one way"):
        model.predict(pd.concat([spelt("%d/%m/%Y"), spelt("%m/%d/%Y")]))
    with pytest.raises(nbsql.InputError, match="does not fit --date-format"):
        model.predict(spelt("%d/%m/%Y"), date_format="%m/%d/%Y")
    with pytest.raises(nbsql.InputError, match="may be first or last"):
        train(spelt("%y/%m/%d"))
    client.register("american", spelt("%m/%d/%Y"))
    with pytest.raises(duckdb.Error, match="not a date"):
        client.sql("from model_predict('american')").fetchall()


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (pd.date_range(START, periods=200, freq="3D"), {"weekday(at)", "month(at)"}),
        (pd.date_range(START, periods=200, freq="5h"), {"weekday(at)", "hour(at)"}),
        (pd.date_range(START, periods=200, freq="20min"), {"hour(at)"}),
        (pd.date_range(START, periods=200, freq="5min").strftime("%H:%M"), {"hour(at)"}),
        (pd.date_range(START, periods=200, freq="1min"), set()),
    ],
)
def test_only_parts_that_the_dates_span_are_learnt(times, expected):
    frame = rows().assign(at=times, x=["a", "b"] * 100).drop(columns="now")
    assert set(features(nbsql.train(frame, "y", date="at"))) == {"x", *expected}


def test_numbers_that_are_no_dates_are_refused():
    with pytest.raises(nbsql.InputError, match="which are no dates"):
        train(rows().assign(at=range(1900, 2100)))
    with pytest.raises(nbsql.InputError, match="cannot count the same unit"):
        train(rows().assign(at=[0, *range(10**9, 10**9 + 199)]))


def test_plain_training_leaves_dates_out_and_names_the_option(caplog):
    with caplog.at_level("INFO", "nbsql"):
        model = nbsql.train(shop()[0], "churned", time="as_of")
    assert set(features(model)) == {"region"}
    assert "left out the dates in 'as_of', 'signed_up'; --date" in caplog.text
    assert list(model.predict({"region": "n"}).prediction) == ["no"]


def test_auto_keeps_the_parts_that_help():
    frame = rows(1500).drop(columns="now")
    chance = np.where(frame["at"].dt.day_of_week > 4, 0.9, 0.2)
    frame["y"] = np.random.default_rng(1).random(1500) < chance
    frame["noise"], frame["x"] = (
        frame["at"].sample(frac=1, random_state=0).to_numpy(),
        frame.index % 3,
    )
    frame["doubtful"] = [f"{1 + n % 12}/{1 + n % 11}/2024" for n in frame.index]
    model = nbsql.train(frame, "y", auto=True)
    assert {name.partition(" | ")[0] for name in features(model)} == {"weekday(at)", "x"}
    assert model.evaluate(frame.drop(columns=["noise", "doubtful"])).accuracy > 0.8


def test_a_live_model_follows_dates():
    client = duckdb.connect()
    nbsql.load(rows()[:150], "events", db=client)
    live = train("events", db=client, live=True)
    client.register("more", rows()[150:])
    client.execute("insert into events from more")
    expected = train(rows()).predict(rows()).p_yes
    np.testing.assert_allclose(live.predict(rows()).p_yes, expected, atol=1e-9)
    np.testing.assert_allclose(
        client.sql("from model_predict('events')").df().p_yes, expected, atol=1e-9
    )
