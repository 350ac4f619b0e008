"""An uploader that hands each file over once, and is then empty again.

One that kept its file would lose it on another page, and could not tell its removal from its replacement.
"""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.parts import housekeeping


def key_of(name: str) -> str:
    """For `st.file_uploader`. It changes with each file that is taken."""
    return f"{name}-{st.session_state.get(f'{name}s taken', 0)}"


def waiting_file(name: str) -> UploadedFile | None:
    return st.session_state.get(key_of(name))


def empty(name: str, file: UploadedFile) -> None:
    """Call this once the file is kept elsewhere."""
    st.session_state[f"{name}s taken"] = st.session_state.get(f"{name}s taken", 0) + 1
    housekeeping.drop_uploaded_copy(file.file_id)
