from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from pages.common.data.desk import open_files
from pages.common.data.details import TABS
from pages.common.dataset import current_dataset
from pages.common.workspace import workspaces
from tests.plants import plant
from woakelm.data.reading import NamedBytes

ODD_FILES = {
    "one row": "a,b\n1,2",
    "one column": "y\n" + "\n".join(str(row * row % 17) for row in range(40)),
    "only text": "a,b\n" + "x,p\ny,q\nz,p\n" * 20,
    "only times": "time\n" + "\n".join(f"2024-03-{day}" for day in range(13, 29)),
    "a blank column": "a,b,y\n" + "\n".join(f"{row % 7},,{row * row % 17}" for row in range(40)),
    "huge numbers": "a,b,y\n" + "\n".join(f"{row % 13}e140,1e308,{row * row % 17}" for row in range(40)),
}


def opened(text):
    app = AppTest.from_file(Path(__file__).parents[2] / "app.py", default_timeout=60)
    app.switch_page("pages/data.py").run()
    workspace = workspaces().open("local", app.session_state.workspace, or_latest=False)
    open_files(workspace, (NamedBytes("plant.csv", text.encode()),))
    return app.run(), workspace


def visit_every_tab(app):
    for name in TABS:
        app.session_state["data-tab"] = name
        assert not app.run().exception, name


@pytest.mark.parametrize("kind", ODD_FILES)
def test_every_tab_copes_with_a_table_that_suits_no_model(kind):
    visit_every_tab(opened(ODD_FILES[kind])[0])


def test_looking_around_works_nothing_out_again():
    app, workspace = opened(plant().to_csv(index=False))
    table, dataset = workspace.table, current_dataset(workspace)
    visit_every_tab(app)
    for page in ("tune", "data"):
        app.switch_page(f"pages/{page}.py").run()
    assert workspace.table is table
    assert current_dataset(workspace) is dataset
