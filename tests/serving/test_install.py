"""Installs into a clean environment. They fetch packages, so only CI and `pytest -m install` run them."""

import subprocess
import sys
import venv
from pathlib import Path

import psutil
import pytest

from tests.browser import driver
from tests.serving.client import Client

pytestmark = pytest.mark.install


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_command_opens_the_app_with_its_samples_theme_and_safe_defaults(origin, tmp_path):
    package = f"git+{driver.ROOT.as_uri()}"
    if origin == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, driver.ROOT], check=True)
        (package,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "clean", with_pip=True)
    scripts = Path(tmp_path, "clean", "Scripts" if sys.platform == "win32" else "bin")
    subprocess.run([scripts / "python", "-m", "pip", "install", "--quiet", package], check=True)

    with driver.server([scripts / "splitscope"], folder=tmp_path) as server:
        client = Client(server.url)
        assert b"it is compiled" in client.received
        assert b"the tree asks about **sex** first" in client.received
        assert client.welcome.custom_theme.light.primary_color == "#5b4bdb"
        assert not client.welcome.config.gather_usage_stats
        for page in ["baselines", "ensembles", "anomalies", "predict", "data", "puzzle"]:
            assert b"finding" in client.visit(page)
        sockets = psutil.Process(server.pid).net_connections()
        assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} <= {"127.0.0.1", "::1"}
        client.leave()
