"""A tree as text that works without Splitscope: rules in words, Python, SQL and JSON."""
