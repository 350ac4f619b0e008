"""Every export predicts exactly what the tree does."""

import datetime
import sqlite3
import subprocess
import sys
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from core import InputError, grow_tree, wording
from core.data.dataset import build_dataset
from core.tree.exports.json_reader import tree_from_json
from core.tree.exports.json_writer import to_json
from core.tree.grower import grow
from core.tree.pruning import prune, pruning_path
from core.tree.settings import ForcedSplit, TreeSettings
from tests.tree.exports.awkward import awkward_case

TABLE = 'my "new"\nrows.csv'
QUOTED_TABLE = '"my ""new""\nrows.csv"'


@pytest.fixture(scope="module")
def duck():
    with duckdb.connect() as connection:
        yield connection


def cells(series):
    """Plain values, as a database would hold them: a column of mixed types is text."""
    values = [None if pd.isna(value) else value for value in series.astype(object)]
    types = {type(value) for value in values if value is not None}
    return [value if value is None or len(types) < 2 or str not in types else str(value) for value in values]


def in_python(tree, rows):
    module = {}
    exec(tree.to_python(), module)
    return [module["predict"](row) for row in rows.to_dict("records")]


def in_sqlite(tree, rows, separator=" "):
    columns = [[v.isoformat(separator) if isinstance(v, pd.Timestamp) else v for v in cells(rows[n])] for n in rows]
    names = ", ".join('"' + name.replace('"', '""') + '"' for name in rows)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE {QUOTED_TABLE} ({names})")
        slots = ", ".join("?" * len(columns))
        database.executemany(f"INSERT INTO {QUOTED_TABLE} VALUES ({slots})", zip(*columns, strict=True))
        result = database.execute(tree.to_sql(TABLE))
        assert [entry[0] for entry in result.description] == [*rows, "prediction"]
        return [row[-1] for row in result]


def in_duckdb(tree, rows, duck):
    duck.register(TABLE, pa.table({name: cells(rows[name]) for name in rows}))
    return [row[-1] for row in duck.execute(tree.to_sql(TABLE)).fetchall()]


def assert_all_agree(tree, rows, duck):
    expected = tree.predict(rows).tolist()
    assert in_python(tree, rows) == expected
    reloaded = tree_from_json(to_json(tree).encode())
    assert reloaded.predict(rows).tolist() == expected
    assert to_json(reloaded) == to_json(tree) and reloaded.schema == tree.schema
    types = {type(label) for label in tree.schema.classes}
    if len(types) > 1 or any(issubclass(kind, datetime.date) for kind in types):
        expected = [wording.label(label) for label in expected]
    assert in_sqlite(tree, rows) == in_sqlite(tree, rows, "T") == expected
    assert in_duckdb(tree, rows, duck) == expected


@pytest.mark.parametrize("multiway", [False, True])
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_awkward_tables(task, multiway, duck):
    for seed in range(40):
        tree, rows = awkward_case(seed + 1000 * multiway + 2000 * (task == "regression"), task, multiway)
        if seed % 4 == 0:
            alphas = pruning_path(tree).alphas
            tree = prune(tree, alphas[len(alphas) // 2])
        assert_all_agree(tree, rows, duck)


def test_a_tree_200_levels_deep(duck):
    places = np.arange(201)
    X = pd.DataFrame({"x": places / 7, "on": pd.Timestamp("2020-01-01") + pd.to_timedelta(places // 2, "D")})
    tree = grow_tree(X[["on", "x"]], places % 2)
    assert tree.depth == 200 and {step.column for step in tree.steps} == {"on", "x"}
    assert_all_agree(tree, X.mask(np.random.default_rng(0).random(X.shape) < 0.1), duck)


def test_a_multiway_tree_200_levels_deep(duck):
    X = pd.DataFrame(np.where(np.eye(402)[:, :200], "a", "b")).add_prefix("c")
    tree = grow_tree(X, np.arange(402) < 200, multiway=True)
    assert tree.depth == 200
    rows = X.mask(np.random.default_rng(0).random(X.shape) < 0.004, "new").iloc[::4]
    assert_all_agree(tree, rows, duck)


def test_a_chain_thousands_of_levels_deep(duck):
    tree = grow_tree(pd.DataFrame({"x": range(2500)}), np.arange(2500) % 2)
    assert tree.depth == 2499
    assert_all_agree(tree, pd.DataFrame({"x": [*np.arange(0, 2500, 12.5), None]}), duck)


def test_a_steered_tree_and_a_lone_leaf(duck):
    X = pd.DataFrame({"x": [1.0, 2, 3, None, 5, 6], "c": list("abcabc")})
    dataset = build_dataset(X, list("nnyyyn"))
    forced = {(): ForcedSplit(1, left_levels=frozenset({0, 2})), (0,): ForcedSplit(0, 2.999), (1,): ForcedSplit()}
    tree = grow(dataset, TreeSettings(min_leaf=2), forced=forced)
    assert_all_agree(tree, X, duck)
    assert tree_from_json(to_json(tree)).nodes["forced"].tolist() == tree.nodes["forced"].tolist()
    assert_all_agree(prune(tree, 9), X, duck)


def test_every_float_reaches_the_databases_to_the_last_bit(duck):
    random = np.random.default_rng(0)
    misread_by_sqlite_3_40 = [0.076439, 0.9988649, 0.624778]
    y = [*misread_by_sqlite_3_40, *random.normal(size=300) * 10.0 ** random.integers(-99, 99, 300)]
    X = pd.DataFrame({"c": pd.Categorical(range(len(y)))})
    assert_all_agree(grow_tree(X, y, task="regression", multiway=True), X, duck)


def test_a_date_column_meets_a_threshold_with_a_time_of_day(duck):
    tree = grow_tree(pd.DataFrame({"at": pd.to_datetime(["2024-03-01 09:00", "2024-03-01 15:00"])}), ["am", "pm"])
    rows = pd.DataFrame({"at": [datetime.date(2024, 3, 1), datetime.date(2024, 3, 2)]})
    assert in_duckdb(tree, rows, duck) == in_python(tree, rows) == ["am", "pm"]
    assert in_sqlite(tree, rows.astype(str)) == in_python(tree, rows.astype(str)) == ["am", "pm"]


def test_a_missing_column_is_an_error_and_not_a_prediction():
    tree, rows = grow_tree(pd.DataFrame({"x": [1, 2]}), ["a", "b"]), pd.DataFrame({"other": [1]})
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        in_sqlite(tree, rows)
    with pytest.raises(KeyError, match="x"):
        in_python(tree, rows)


def test_the_python_module_runs_with_the_standard_library_alone():
    X = pd.DataFrame({"x": [1, 2, None, 1], "on": pd.to_datetime(["2020-01-01"] * 3 + ["2021-01-01"])})
    source = grow_tree(X, list("abcd")).to_python()
    source += "\nprint(*(predict({'x': x, 'on': '2020-02-02'}) for x in ('1', 2, None, float('nan'), '')))"
    result = subprocess.run([sys.executable, "-I", "-S", "-c", source], capture_output=True, text=True, check=True)
    assert result.stdout.split() == list("abccc")


def test_levels_that_no_export_can_spell_are_refused():
    tree = grow_tree(pd.DataFrame({"band": pd.cut([1, 9], 2)}), ["a", "b"])
    for export in (tree.to_python, lambda: tree.to_sql("t"), lambda: to_json(tree)):
        with pytest.raises(InputError, match="Interval"):
            export()
