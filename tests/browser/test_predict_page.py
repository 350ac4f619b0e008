import io
import sqlite3
from contextlib import closing

import pandas as pd
from playwright.sync_api import expect

NEW_ROWS = b"note,pclass,sex,age,sibsp,parch,fare,embarked\n=1+1,1,female,30,0,0,90,S\nb,3,male,40,0,0,8,S\n"


def download(page, name):
    with page.expect_download() as arrival:
        page.get_by_role("button", name=name).click()
    return arrival.value.path().read_bytes()


def give(visitor, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    visitor.page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(file)
    expect(visitor.page.get_by_test_id("stMain").locator("p", has_text=name).first).to_be_visible()
    visitor.settle()


def test_a_rows_path_is_lit_and_follows_what_is_typed(visitor):
    page = visitor.open("predict?data=titanic")
    reasons = page.get_by_label("Reasons")
    expect(reasons).to_be_in_viewport(ratio=1)
    expect(reasons).to_contain_text("sex is female")
    expect(page.locator(".node:not(.dim)")).to_have_count(4)
    first_leaf = page.locator(".node.focus").get_attribute("data-node")
    expect(reasons).to_contain_text(f"Leaf {first_leaf} holds")

    visitor.click("Type a row", "radio")
    visitor.choose("sex", "male")
    page.get_by_role("textbox", name="age").fill("40")
    page.keyboard.press("Enter")
    expect(reasons).to_contain_text("age is 40")
    expect(page.locator(".node.focus")).not_to_have_attribute("data-node", first_leaf)
    visitor.settle()
    expect(visitor.open(page.url.removeprefix(f"{visitor.url}/")).get_by_label("Reasons")).to_contain_text("age is 40")


def test_a_second_file_is_scored_and_the_downloads_agree(visitor):
    page = visitor.open("predict?data=titanic")
    give(visitor, "new.csv", NEW_ROWS)
    scored = pd.read_csv(io.BytesIO(download(page, "Download with predictions")))
    assert scored["prediction"].tolist() == ["yes", "no"] and scored["note"].tolist() == ["'=1+1", "b"]

    visitor.click("Take it home", "tab")
    rows, module = pd.read_csv(io.BytesIO(NEW_ROWS)), {}
    exec(download(page, "Python module"), module)
    assert [module["predict"](row) for row in rows.to_dict("records")] == ["yes", "no"]
    with closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("my_table", database)
        assert [row[-1] for row in database.execute(download(page, "SQL query").decode())] == ["yes", "no"]
    assert b"Test: " in download(page, "Rules (text)")
    assert b"new Player" in download(page, "Player (HTML)")
    saved = download(page, "Tree (JSON)")

    page = visitor.open("predict?data=penguins")
    visitor.click("Open a saved tree", "tab")
    give(visitor, "tree.json", saved)
    expect(page.get_by_text("the tree predicts survived")).to_be_visible()
