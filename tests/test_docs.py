"""The manual's examples give the output that it shows, and its links lead somewhere."""

import doctest
import io
import re
import runpy
import shlex
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import duckdb
import pytest

import nbsql
from nbsql.cli import run

ROOT = Path(__file__).parent.parent
DOCS = sorted(ROOT.glob("docs/*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("[a-z]*/README.md")), *DOCS]
WITH_EXAMPLES = [
    "README.md",
    "docs/tutorial.md",
    "docs/tutorial-related.md",
    "docs/sql.md",
    "docs/standalone.md",
    "docs/python.md",
    "docs/text.md",
    "docs/numbers.md",
]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


def on_a_terminal(arguments):
    screen = io.BytesIO()
    out = Terminal(screen, "utf-8", write_through=True)
    # Were standard error a terminal too, a slow machine would draw a progress bar.
    err = io.TextIOWrapper(screen, "utf-8", write_through=True)
    with redirect_stdout(out), redirect_stderr(err):
        status = run(arguments)
    return status, screen.getvalue().decode()


def check_console(block):
    """Each command follows `$ `, and `...` stands for output that is left out."""
    for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        program, *arguments = shlex.split(command)
        assert program == "nbsql"
        status, printed = on_a_terminal(arguments)
        assert status == 0, printed
        if not doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS):
            assert printed == shown, command


def check_python(block, names):
    examples = doctest.DocTestParser().get_doctest(block, {}, "the page", None, 0)
    examples.globs = names
    assert doctest.DocTestRunner(verbose=False).run(examples, clear_globs=False).failed == 0


def check_sql(block):
    """In a read-only client of the page's database, unless the block attaches it."""
    own = "attach" in block
    with duckdb.connect() if own else duckdb.connect("nbsql.duckdb", read_only=True) as client:
        for statement in client.extract_statements(block):
            rows = client.execute(statement).fetchall()
            assert rows or statement.type != duckdb.StatementType.SELECT, statement.query


def check_alone(block):
    """As in DuckDB's command line, which starts with no database."""
    script, _, statements = block.removeprefix(".read ").partition("\n")
    with duckdb.connect() as client:
        client.execute(Path(script).read_text(encoding="utf-8"))
        for statement in client.extract_statements(statements):
            assert client.execute(statement).fetchall(), statement.query


@pytest.mark.parametrize("page", WITH_EXAMPLES)
def test_examples(page, tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sql").symlink_to(ROOT / "sql")
    names = {}
    checks = {"console": check_console, "sql": check_sql, "pycon": lambda b: check_python(b, names)}
    checks["duckdb"] = check_alone
    blocks = FENCED.findall((ROOT / page).read_text(encoding="utf-8"))
    examples = [(checks[language], block) for language, block in blocks if language in checks]
    assert examples
    for check, block in examples:
        check(block)


@pytest.mark.parametrize("outlook", ["sunny", "overcast", "rain"])
def test_the_plain_sql_of_the_readme_gives_the_same_probabilities(outlook, monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = FENCED.findall(Path("README.md").read_text(encoding="utf-8"))
    select = next(block for language, block in blocks if language == "sql")
    with duckdb.connect() as client:
        by_hand = client.sql(select.replace("'sunny'", f"'{outlook}'")).fetchall()
    day = {"outlook": outlook, "temperature": None, "humidity": None, "windy": "yes"}
    scores = nbsql.train("data/weather.csv", "play").predict(day)
    assert dict(by_hand) == pytest.approx({"no": scores.p_no[0], "yes": scores.p_yes[0]})


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def links(page):
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)) if "://" not in link]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_relative_links_resolve(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in DOCS} <= set(links(ROOT / "README.md"))


def test_the_command_reference_follows_the_help_texts():
    script = runpy.run_path(str(ROOT / "docs/write_commands.py"))
    written = script["PAGE"].read_text(encoding="utf-8")
    assert written == script["page"](), "run python docs/write_commands.py"
