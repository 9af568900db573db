"""The manual is true to the product.

Blocks marked `console` or `python` run as written, page by page. Any other command is a template, whose
options must be the real command's.
"""

import json
import re
import shlex
import shutil
import tomllib
from dataclasses import fields
from importlib.util import find_spec
from pathlib import Path

import pytest
from typer.main import get_command

from woakelm import WOAKELMRegressor, WOAVotingClassifier
from woakelm.cli.main import app
from woakelm.workflows.predictor import Predictor
from woakelm.workflows.settings import TuneSettings

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [ROOT / "README.md", ROOT / "sample_data/README.md", *sorted(ROOT.glob("docs/*.md"))]
}
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
DASHBOARD = get_command(app)
OPTIONS = {
    name: {word for parameter in command.params for word in parameter.opts if word.startswith("--")}
    for name, command in {"": DASHBOARD, **DASHBOARD.commands}.items()
}
OTHERS_OPTIONS = {
    "--help",
    "--nthreads",
    "--extra",
    "--resolution",
    "--platform",
}  # of Click, Dask, uv and mypy

SCRUBBER = "sample_data/simulated_desulphurisation.csv"
SO2 = "Outlet SO2 (mg/Nm³)"
QUICK = ["--out", "out", "--whales", 6, "--iterations", 3]
LAGGED = ["--max-lag", 3, "--target-delay", 2, "--bias-correction", "--select-features"]
WITH_JSON = {
    "inspect": [SCRUBBER],
    "tune": [SCRUBBER, "--target", SO2, "--features", "Slurry pH,Unit load (MW)", *LAGGED, *QUICK],
    "compare": [SCRUBBER, "--target", SO2, "--runs", 2, "--budget", 25, "--log-sigma", 0, 0.1],
    "vote": ["sample_data/simulated_pump_faults.csv", "--target", "Fault", "--members", "lda", *QUICK],
    "batch": [SCRUBBER, "--targets", SO2, "--preset", "classic", *QUICK],
}


@pytest.fixture
def in_checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


def code_in(text):
    return re.findall(r"`([^`]+)`", FENCED.sub("", text))


def commands_in(text):
    lines = [line.partition("  ")[0] for _, block in FENCED.findall(text) for line in block.splitlines()]
    return [line for line in [*lines, *code_in(text)] if re.match(r"(woakelm|python|pip) ", line)]


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def section(page, heading):
    return re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", PAGES[page], re.DOTALL | re.MULTILINE)[1]


def table(text, heading):
    """The rows of the table whose first column has this heading, as that cell and the rest."""
    rows = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE)[1]
    return [row[1:].split(" |", 1) for row in rows.splitlines()]


def first_column(text, heading):
    return {name for cell, _ in table(text, heading) for name in code_in(cell)}


def keys_in(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def plain_names(names):
    """Unlike the samples' columns and classes."""
    return {name for name in names if re.fullmatch(r"[a-z][a-z0-9_]*", name)}


@pytest.mark.usefixtures("in_checkout")
@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(run, page):
    names = {}
    for language, block in FENCED.findall(PAGES[page]):
        if language == "console":
            for line in block.splitlines():
                program, *arguments = shlex.split(line)
                done = run(*arguments)
                assert (program, done.code) == ("woakelm", 0), f"{line}\n{done.err}"
        elif language == "python":
            exec(block, names)
        elif language == "toml":
            tomllib.loads(block)


@pytest.mark.parametrize("page", PAGES)
def test_templates_name_what_exists(page):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    for line in commands_in(PAGES[page]):
        program, first, *others = line.split()
        assert "'" not in line, "the Windows prompt knows only double quotes"
        if program == "woakelm" and (options := options_in(line) - {"--help"}):
            assert options <= OPTIONS[first if first.isalpha() else ""], line
        elif program == "python" and first == "-m" and not others[0].endswith("NAME"):
            assert find_spec(others[0]), line
        elif program == "python" and first.endswith(".py"):
            assert (ROOT / first).exists(), line
        elif program == "pip":
            assert set(re.findall(r"\w+", "".join(re.findall(r"\[(.*?)]", line)))) <= extras.keys(), line


def test_every_option_in_the_manual_exists():
    assert options_in("\n".join(PAGES.values())) - OTHERS_OPTIONS <= set().union(*OPTIONS.values())


@pytest.mark.parametrize("command", OPTIONS)
def test_each_command_is_documented_with_just_its_options(command):
    reading = options_in(section("docs/file-forms.md", "Options")) & OPTIONS["inspect"]
    own = options_in(section("docs/commands.md", f"`{command}`" if command else "The dashboard"))
    if command == "batch":
        own |= options_in(section("docs/commands.md", "`tune`")) - {"--target"}
    assert OPTIONS[command] - reading == own


@pytest.mark.usefixtures("in_checkout")
@pytest.mark.parametrize("command", [name for name, options in OPTIONS.items() if "--json" in options])
def test_json_has_just_the_documented_keys(run, command):
    record = json.loads(run(command, *WITH_JSON[command], "--json").out)
    text, heading = section("docs/commands.md", f"`{command}`"), "Key of `--json`"
    assert first_column(text, heading) == record.keys()
    assert plain_names(name for _, rest in table(text, heading) for name in code_in(rest)) <= keys_in(record)
    mentioned = {name for page in PAGES.values() for name in code_in(page)}
    assert plain_names(keys_in(record)) - mentioned == set()


@pytest.mark.parametrize(("part", "record"), [("Model", Predictor), ("Settings", TuneSettings)])
def test_stored_entries(part, record):
    documented = first_column(section("docs/formats.md", part), "Entry of `content`")
    assert documented == {each.name for each in fields(record)}


def test_the_parameters_of_the_estimators():
    regressor = section("docs/python.md", "`WOAKELMRegressor`")
    assert first_column(regressor, "Parameter") == WOAKELMRegressor().get_params().keys()
    assert WOAVotingClassifier().get_params().keys() <= set(code_in(PAGES["docs/classify.md"])) | {"fitness"}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", FENCED.sub("", path.read_text("utf-8")), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_leads_to_every_page():
    assert [
        page for page in PAGES if page.startswith("docs/") and f"({page})" not in PAGES["README.md"]
    ] == []
