"""Writers, checked with other libraries' readers."""

import datetime as dt
import errno
import io
import os
import subprocess
import sys
import time

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from nbsql.core.errors import InputError, StorageError, UsageError
from nbsql.dialects import DUCKDB
from nbsql.engines import connect
from nbsql.io.write import atomic, check_destination, check_writable, write_csv, write_file

ENDINGS = ["csv", "CSV.GZ", "tsv", "tsv.gz", "parquet", "jsonl", "xlsx"]
TEXTS = ["0042", 'a,"b"\tc\nd', "=1+1", "<r>é</r>", "http://localhost/"]
SELECT = f"select unnest([{DUCKDB.literal(TEXTS)}]) as key, 1 / 4 as p"
FAILS = "select case when range < 200000 then range else error('late') end from range(300000)"


@pytest.fixture(scope="module")
def duck():
    engine = connect(None, write=True)
    yield engine
    engine.close()


def old_file(folder, ending):
    path = folder / f"out.{ending}"
    path.write_text("old")
    return path


def only_the_old_file_is_left(path):
    return list(path.parent.iterdir()) == [path] and path.read_text() == "old"


def load(path):
    name = path.name.lower()
    if name.endswith("parquet"):
        return pd.read_parquet(path)
    if name.endswith("jsonl"):
        return pd.read_json(path, lines=True, dtype=False)
    if name.endswith("xlsx"):
        return pd.read_excel(path, engine="calamine", dtype={"key": str})
    return pd.read_csv(path, sep="\t" if "tsv" in name else ",", dtype={"key": str})


@pytest.mark.parametrize("ending", ENDINGS)
def test_values_come_back_and_neighbours_are_untouched(duck, tmp_path, ending):
    folder = tmp_path / "d'Or [1]"
    folder.mkdir()
    path, neighbour = old_file(folder, ending), folder / f"tmp_out.{ending}"
    neighbour.write_text("mine")
    write_file(duck, SELECT, path, verbatim=True)
    assert load(path).to_dict("list") == {"key": TEXTS, "p": [0.25] * len(TEXTS)}
    assert (sorted(folder.iterdir()), neighbour.read_text()) == ([path, neighbour], "mine")


@pytest.mark.parametrize("ending", ["csv", "parquet", "jsonl"])
def test_order_is_kept_across_threads(duck, tmp_path, ending):
    path = tmp_path / f"out.{ending}"
    write_file(duck, "select range as n from range(300000) order by -range", path)
    assert load(path)["n"].tolist() == list(range(299_999, -1, -1))


@pytest.mark.parametrize("ending", ["csv", "parquet", "xlsx"])
def test_no_rows_give_a_header(duck, tmp_path, ending):
    write_file(duck, f"{SELECT} limit 0", path := tmp_path / f"out.{ending}")
    assert load(path).to_dict("list") == {"key": [], "p": []}


def test_a_workbook_rounds_no_key_and_keeps_dates(duck, tmp_path):
    select = """select 12345678901234567 a, 7 b, true c, date '2024-01-02' d, 'nan'::double e,
        null::varchar f, 1.50 g, [1] h, date '1850-01-01' i"""
    write_file(duck, select, path := tmp_path / "out.xlsx")
    row = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()[1]
    day = dt.date(2024, 1, 2)
    assert row == ["12345678901234567", 7, True, day, "nan", "", 1.5, "[1]", "1850-01-01"]


@pytest.mark.parametrize(
    ("select", "message"),
    [("from range(1048576)", "1,048,575 rows"), ("select repeat('x', 32768) a", "holds 32,767")],
)
def test_past_the_limits_of_a_workbook(duck, tmp_path, select, message):
    path = old_file(tmp_path, "xlsx")
    with pytest.raises(InputError, match=message):
        write_file(duck, select, path)
    assert only_the_old_file_is_left(path)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_failed_query_publishes_nothing(duck, tmp_path, ending):
    path = old_file(tmp_path, ending)
    with pytest.raises(InputError, match="late"):
        write_file(duck, FAILS, path)
    assert only_the_old_file_is_left(path)


PRELUDE = """
import resource, sys
from nbsql import engines
from nbsql.core import errors
from nbsql.io.write import write_file
engine = engines.connect(None, write=True)
"""


def test_a_kill_leaves_the_old_file(tmp_path):
    path = old_file(tmp_path, "csv")
    script = PRELUDE + "write_file(engine, 'from range(10000000000)', sys.argv[1])"
    with subprocess.Popen([sys.executable, "-c", script, path]) as writer:
        try:
            while not any(file.stat().st_size > 1000 for file in tmp_path.iterdir()):
                assert writer.poll() is None
                time.sleep(0.01)
        finally:
            writer.kill()
    assert [file.name for file in tmp_path.glob("[!.]*")] == ["out.csv"]
    assert path.read_text() == "old"


def test_a_full_disk_leaves_the_old_file(tmp_path):
    paths = [old_file(tmp_path, ending) for ending in ENDINGS]
    # Past this limit the kernel refuses writes, as it does on a full disk.
    script = f"""{PRELUDE}
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
for path in sys.argv[1:]:
    try:
        write_file(engine, "select md5(range::text) from range(20000)", path)
    except errors.StorageError as error:
        print(path in str(error))
"""
    # Without -B, Python would cache bytecode that the limit has cut short.
    command = [sys.executable, "-B", "-c", script, *paths]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["True"] * len(paths), "")
    assert {file: file.read_text() for file in tmp_path.iterdir()} == dict.fromkeys(paths, "old")


def test_a_stream_gets_full_precision_or_nothing(duck):
    stream = io.BytesIO()
    with pytest.raises(InputError):
        write_csv(duck, FAILS, stream)
    write_csv(duck, "select 25 / 41 as p, null as q", stream)
    assert stream.getvalue() == f"p,q\n{25 / 41!r},\n".encode()


def test_a_closed_pipe_is_left_to_the_caller(duck):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb", buffering=0) as stream, pytest.raises(BrokenPipeError):
        write_csv(duck, SELECT, stream)


def test_the_input_and_the_database_are_refused_under_any_name(tmp_path):
    source, unborn = old_file(tmp_path, "csv"), tmp_path / "models.csv"
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    for name in ("out.csv", "soft.csv", "hard.csv", f"../{tmp_path.name}/out.csv", "models.csv"):
        with pytest.raises(InputError, match="the input or the database"):
            check_writable(tmp_path / name, [source, unborn])


def test_other_bad_destinations(duck, tmp_path):
    (tmp_path / "folder.csv").mkdir()
    for name, error in [
        ("a.doc", UsageError),
        ("no/a.csv", StorageError),
        ("folder.csv", InputError),
    ]:
        with pytest.raises(error, match=name):
            check_destination(duck, tmp_path / name, [], lambda *_: True, replace=True)


def test_replacing_a_file_keeps_its_link_and_its_permissions(tmp_path):
    path, link = old_file(tmp_path, "html"), tmp_path / "latest.html"
    path.chmod(0o640)
    link.symlink_to(path)
    with atomic(link) as temporary:
        temporary.write_text("new")
        assert path.read_text() == "old"
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o640,
    )


def test_a_disk_error_at_the_final_sync_leaves_the_old_file(tmp_path, monkeypatch):
    path = old_file(tmp_path, "csv")

    def fail(_):
        raise OSError(errno.EIO, "bad sector")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(StorageError, match="bad sector"), atomic(path) as temporary:
        temporary.write_text("new")
    assert only_the_old_file_is_left(path)
