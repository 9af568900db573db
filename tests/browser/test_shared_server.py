import os
import signal
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.identity import identity_provider
from tests.browser.test_main_path import chart_reaches, open_page, press, start_tuning
from tests.plants import plant
from tests.processes import free_port, started, until
from woakelm.export.history import History


@pytest.fixture
def plant_file(tmp_path):
    frame = plant(120)
    frame.assign(grade=(frame.y > 11).astype(int), y=frame.pop("y")).to_csv(
        path := tmp_path / "plant.csv", index=False
    )
    return path


def write_secrets(folder, text):
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit" / "secrets.toml").write_text(text)


def test_every_kind_of_run_waits_with_its_place_shown(serve, visit, plant_file, tmp_path):
    with serve(tmp_path, "--shared") as address:
        holder, other = visit(address), visit(address)
        start_tuning(holder, plant_file, "Classic", "Slow")
        chart_reaches(holder, 2)
        # Its own further runs wait without hurrying the first.
        open_page(holder, "Compare")
        press(holder, "Compare")
        expect(holder.get_by_text("Your place in the queue: 1")).to_be_visible()
        other.locator("input[type=file]").first.set_input_files(plant_file)
        other.get_by_role("combobox", name="Target").click()
        other.get_by_role("option", name="grade").click()
        press(other, "Continue to Classify")
        expect(other.get_by_text("Press Classify to hold a vote")).to_be_visible()
        press(other, "Classify")
        expect(other.get_by_text("Your place in the queue: 2")).to_be_visible()
        press(holder, "Stop")
        expect(other.get_by_role("button", name="Workbook")).to_be_visible()
        open_page(holder, "Results")
        expect(holder.get_by_role("tab", name="Fit")).to_be_visible()


def test_an_upload_is_not_kept_twice(serve, visit, plant_file, tmp_path):
    with serve(tmp_path) as address:
        page = visit(address)
        start_tuning(page, plant_file, "Classic")
        press(page, "See the results")
        held = page.request.get(f"{address}/_stcore/metrics").text().splitlines()
    assert [line for line in held if "UploadedFileManager" in line and not line.endswith(" 0")] == []


def test_sign_in_guards_every_page_and_keeps_users_apart(serve, visit, plant_file, tmp_path):
    def signed_in(name):
        page = visit(address)
        press(page, "Sign in")
        page.get_by_role("link", name=name).click()
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        return page

    with identity_provider("Ann", "Bob") as metadata:
        write_secrets(
            tmp_path,
            f"""[auth]
            redirect_uri = "http://127.0.0.1:{{port}}/oauth2callback"
            cookie_secret = "{"s" * 40}"
            client_id = "woakelm"
            client_secret = "agreed"
            server_metadata_url = "{metadata}"
            """,
        )
        with serve(tmp_path) as address:
            ann = signed_in("Ann")
            start_tuning(ann, plant_file, "Classic")
            press(ann, "See the results")
            expect(ann.get_by_role("tab", name="Fit")).to_be_visible()
            stranger, bob = visit(ann.url), signed_in("Bob")
            for name in ("data", "tune", "results", "predict", "compare", "classify", "history"):
                stranger.goto(ann.url.replace("results", name))
                expect(stranger.get_by_role("button")).to_have_text(["Sign in"])
                expect(stranger.locator("input, [data-testid=stSidebar]")).to_have_count(0)
            bob.goto(ann.url)
            expect(bob.get_by_text("There is no result yet")).to_be_visible()
            open_page(bob, "History")
            expect(bob.get_by_text("Finished runs will appear here")).to_be_visible()
            elsewhere = signed_in("Ann")
            open_page(elsewhere, "History")
            expect(elsewhere.get_by_role("button", name="Reopen")).to_be_enabled()
            press(elsewhere, "Sign out")
            expect(elsewhere.get_by_role("button", name="Sign in")).to_be_visible()


def test_a_slip_in_the_secrets_lets_nobody_in(serve, visit, tmp_path):
    write_secrets(tmp_path, "[auth]\nclient_id = no quotes")
    with serve(tmp_path, "--shared") as address:
        page = visit(address)
        expect(page.get_by_text("Sign-in is set up wrongly")).to_be_visible()
        expect(page.locator("input")).to_have_count(0)


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_ctrl_c_ends_the_server_in_the_middle_of_a_run(visit, plant_file, tmp_path):
    port = free_port()
    with started("woakelm", "--port", port, "--no-browser", cwd=tmp_path) as server:
        until(lambda: any(each.status == "LISTEN" for each in server.net_connections()))
        assert "Ctrl-C" in server.stdout.readline()
        page = visit(f"http://127.0.0.1:{port}")
        start_tuning(page, plant_file, "Classic", "Slow")
        chart_reaches(page, 2)
        os.killpg(server.pid, signal.SIGINT)
        assert "Traceback" not in server.communicate(timeout=15)[1]
        assert server.returncode == 0
    assert History().entries() == []
