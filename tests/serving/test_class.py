"""One server, many visitors."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import psutil
import pytest
from streamlit.proto.WidgetStates_pb2 import WidgetState

from tests.browser import driver
from tests.serving.client import Client

MEGABYTE = 2**20
TABLE_PAGES = ["baselines", "ensembles", "anomalies", "predict", "data", ""]


@pytest.fixture(scope="module")
def server():
    command = [*driver.COMMAND, "--server.disconnectedSessionTTL", "2"]
    with driver.server(command, environment={"NUMBA_THREADING_LAYER": "workqueue"}) as process:
        yield process


def table_of(visitor, rows):
    """Its one telling column, and its classes, carry the visitor's number."""
    random = np.random.default_rng(visitor)
    x = random.normal(size=(rows, 4)).round(3)
    frame = pd.DataFrame(x, columns=[f"visitor{visitor:02}", "b", "c", "d"]).assign(k=random.choice(list("pqr"), rows))
    labels = np.where(x[:, 0] + random.normal(size=rows) > 0, f"visitor{visitor:02}up", f"visitor{visitor:02}down")
    return frame.assign(target=labels).to_csv(index=False).encode()


def visitors_named(received):
    return {int(number) for number in re.findall(rb"visitor(\d\d)", received)}


def megabytes(server):
    return psutil.Process(server.pid).memory_info().rss / MEGABYTE


def test_thirty_visitors_at_once_get_no_error_and_only_their_own_data(server):
    def work(visitor):
        client = Client(server.url)
        assert visitors_named(client.upload(table_of(visitor, 300 + visitor))) == {visitor}
        for page in np.roll(TABLE_PAGES, visitor):
            assert visitors_named(client.visit(page)) == {visitor}
        assert visitors_named(client.visit("puzzle")) <= {visitor}
        client.leave()

    with ThreadPoolExecutor(30) as room:
        list(room.map(work, range(30)))


def test_a_late_report_of_the_last_tables_features_is_ignored(server):
    client = Client(server.url)
    client.lagging = WidgetState(id=client.find("multiselect")[0].id)
    client.lagging.string_array_value.data.extend(client.find("multiselect")[0].raw_values)
    client.upload(b"sex,height,target\n" + b"f,1,a\nm,2,b\nf,2,a\n" * 5)
    assert b"Features: 2 of 2" in client.visit("")
    client.leave()


def test_a_late_report_of_a_threshold_does_not_undo_the_slider(server):
    client = Client(server.url)
    client.visit("anomalies")
    (radio,) = client.find("radio")
    client.slide("Percentile", "89th")
    client.lagging = WidgetState(id=radio.id, string_value=radio.options[radio.default])
    assert b"24 of 200 rows" in client.slide("Percentile", "88th")
    client.leave()


def test_a_million_row_forest_does_not_hold_up_another_visitor(server):
    heavy, light = Client(server.url), Client(server.url)
    heavy.upload(table_of(1, 1_000_000))
    heavy.visit("ensembles")
    rows = next(group for group in heavy.find("button_group") if group.label == "Training rows")
    all_rows = WidgetState(id=rows.id)
    all_rows.string_array_value.data.append(rows.options[-1].content)
    heavy.start("ensembles", all_rows)
    next(m for m in heavy.messages() if "forest" in m.delta.new_element.progress.text.lower())
    light.upload(table_of(2, 50_000))
    for depth in (4, 5, 6):
        assert visitors_named(light.slide("Depth", depth)) == {2}
    assert heavy.is_still_running()
    heavy.leave()
    light.leave()


def test_steering_keeps_no_earlier_rows(server):
    client = Client(server.url)
    client.upload(table_of(3, 1_000_000))
    client.visit("", WidgetState(id=client.tabs[0], string_value="Steer"))
    readings = []
    for share in range(5, 55, 5):
        assert b"Make a leaf" in client.slide("Test share", share)
        time.sleep(1.5)
        readings.append(megabytes(server))
    assert min(readings[-3:]) < max(readings[:4]) + 100
    client.leave()


def test_memory_levels_off_and_falls_when_the_visitor_leaves():
    with driver.server([*driver.COMMAND, "--server.disconnectedSessionTTL", "2"]) as server:
        client = Client(server.url)
        client.upload(table_of(0, 5_000))
        readings = []
        for turn in range(500):
            # Every other turn makes a tree that no cache holds.
            client.slide(*(("Depth", 1 + turn // 2 % 7) if turn % 2 else ("Test share", 5 + 5 * (turn // 2 % 10))))
            readings.append(megabytes(server))
        assert max(readings[400:]) < max(readings[:200]) + 25

        client.upload(table_of(0, 1_000_000))
        held = megabytes(server) - readings[-1]
        client.leave()
        deadline = time.monotonic() + 60
        while megabytes(server) - readings[-1] > held / 2 and time.monotonic() < deadline:
            time.sleep(0.5)
        assert megabytes(server) - readings[-1] < held / 2
