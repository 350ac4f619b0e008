"""Start the app on a free loopback port, and drive it in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
COMMAND = (sys.executable, "-m", "streamlit", "run", "app.py")
CHROMIUM = os.environ.get("SPLITSCOPE_CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
PATIENCE_MS = int(os.environ.get("SPLITSCOPE_PATIENCE_MS", 90_000))
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def server(command=COMMAND, folder=ROOT, environment=None):
    """Yield the process, with its address as `.url`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    flags = ["--server.port", str(port), "--server.headless", "true"]
    process = subprocess.Popen(
        [*command, *flags], cwd=folder, env=os.environ | (environment or {}), stdout=subprocess.DEVNULL
    )
    process.url = f"http://localhost:{port}"
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not _is_up(process.url):
            assert process.poll() is None and time.monotonic() < deadline, "The app did not start."
            time.sleep(0.05)
        yield process
    finally:
        process.kill()
        process.wait()


def _is_up(url):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}/_stcore/health", timeout=5):
            return True
    except OSError:
        return False


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        yield browser
        browser.close()


class Visitor:
    """One browser tab. It notes every script error, and every request to another host."""

    def __init__(self, browser, url, theme="light", size=(1366, 768)):
        self.url, self.faults, self.requests = url, [], []
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, color_scheme=theme)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.finding = self.page.locator(".st-key-finding")
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        self.page.get_by_test_id("stFileUploader").first.wait_for(state="attached")
        return self.settle()

    def settle(self):
        """Wait until the app has stood still for a moment, and check that it shows no traceback."""
        self.page.evaluate("window.busyAt = performance.now()")
        self.page.wait_for_function(
            """() => {
                const state = document.querySelector('[data-testid=stApp]').dataset.testScriptState;
                const loading = document.querySelector('[data-testid=stSkeleton]');
                if (state !== 'notRunning' || loading) window.busyAt = performance.now();
                return performance.now() - window.busyAt > 500;
            }"""
        )
        assert self.page.locator("[data-testid=stException], [data-testid=stErrorElementStack]").all_inner_texts() == []
        return self.page

    def go_to(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
        return self.settle()

    def upload(self, content, name="table.csv"):
        """`content` is a path, or the file's bytes."""
        file = {"name": name, "mimeType": "text/csv", "buffer": content} if isinstance(content, bytes) else content
        self.page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(file)
        shown = name if isinstance(content, bytes) else Path(content).name
        box = self.page.get_by_test_id("stSidebar")
        box.locator(f"input[value='Yours: {shown}']").or_(box.get_by_text("was not loaded")).first.wait_for()
        return self.settle()

    def choose(self, label, option):
        """In the select box with this label."""
        box = self.page.get_by_role("combobox", name=label, exact=True)
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def slide(self, label, steps):
        """Move the slider with this label by so many steps, with the keyboard."""
        slider = self.page.get_by_role("group", name=label, exact=True).get_by_role("slider")
        slider.focus()
        for _ in range(abs(steps)):
            slider.press("ArrowRight" if steps > 0 else "ArrowLeft")
        return self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        return self.settle()

    def close(self):
        self.context.close()
        hosts = {urlsplit(url).netloc for url in self.requests if url.startswith(("http", "ws"))}
        assert hosts <= {urlsplit(self.url).netloc}
        assert not self.faults, self.faults
