"""One HTML file that plays a tree's growth offline. It holds the tree's counts, and no rows."""

import html
import json

from core.player.data import SCRIPT, STYLE, player_data
from core.tree.tree import Tree


def player_page(tree: Tree) -> str:
    # Without "<", no name in the data can close the script.
    data = json.dumps(player_data(tree), separators=(",", ":")).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(tree.schema.target)} · Splitscope</title>
<link rel="icon" href="data:,">
<style>
html {{ color-scheme: light dark; }}
body {{ box-sizing: border-box; height: 100vh; margin: 0; padding: 12px; }}
{STYLE}
</style>
<body>
<script type="module">
{SCRIPT}
const data = {data};
const player = new Player(document.body, data);
player.load(data);
player.show(1, null);
</script>
</html>
"""
