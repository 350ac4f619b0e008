"""Watch a tree grow."""

from pages.parts.current_tree import current_tree
from pages.parts.player import tree_player

grown = current_tree()
tree_player("grow", grown.tree, grown.key, height="580px")
