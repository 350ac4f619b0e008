"""Splitscope's logic. Nothing here imports Streamlit."""

from core.errors import InputError

__all__ = ["InputError"]
