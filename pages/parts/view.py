"""A visitor's settings: kept across pages, readable without their control, and mirrored in the URL.

A setting is in the URL only once it has been changed. With an upload, the URL says just that there was one.
"""

import json
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

Value = TypeVar("Value")

DATA, UPLOAD = "data", "upload"
UNDOS = "undos"
"""Where the snapshots before each act of steering are kept."""


def _settings() -> dict[str, str]:
    if "view" not in st.session_state:
        st.session_state["view"] = st.query_params.to_dict()
    return st.session_state["view"]


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def read(name: str, default: Value, allowed: Sequence[Value] | None = None) -> Value:
    """The setting, or `default` if it is unset, not `allowed` or (without `allowed`) not of the default's type."""
    text = _settings().get(name)
    if text is None:
        return default
    if allowed is not None and not isinstance(allowed, range):
        return next((option for option in allowed if _as_text(option) == text), default)
    try:
        value: Any = text if isinstance(default, str) else json.loads(text)
    except ValueError:
        return default
    return value if type(value) is type(default) and (allowed is None or value in allowed) else default


def write(name: str, value: Any) -> None:
    """Change a setting. From now on the table in view follows the visitor from page to page."""
    _settings().setdefault(DATA, st.session_state["table_in_view"])
    _settings()[name] = _as_text(value)


def forget(*names: str) -> None:
    for name in names:
        _settings().pop(name, None)


def snapshot(*names: str) -> dict[str, str | None]:
    """These settings as they are now, for `restore`."""
    return {name: _settings().get(name) for name in names}


def restore(settings: Mapping[str, str | None]) -> None:
    forget(*settings)
    _settings().update({name: text for name, text in settings.items() if text is not None})


def open_table(name: str, *, afresh: bool = False) -> None:
    """Turn to another table. An example opens with its defaults, and the upload as it was left, unless `afresh`."""
    if st.session_state.get("table_in_view") == UPLOAD:
        st.session_state["upload's view"] = _settings()
    if afresh:
        st.session_state["upload's view"] = {}
    kept = st.session_state.get("upload's view", {}) if name == UPLOAD else {}
    st.session_state["view"] = kept | {DATA: name}
    st.session_state.pop(UNDOS, None)


def table_name(default: str, names: Sequence[str]) -> str:
    st.session_state["table_in_view"] = name = read(DATA, default, names)
    return name


def update_url() -> None:
    wanted = {DATA: UPLOAD} if _settings().get(DATA) == UPLOAD else _settings()
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)


def _tied_to(name: str, value: Any, then: Callable[[], None] | None, variant: Hashable = None) -> dict[str, Any]:
    """A widget that Python moves is replaced. Until the browser has drawn that, it goes on reporting the old value,
    which would look like the visitor moving it back."""
    current: dict[str, tuple[str, Hashable]] = st.session_state.setdefault("widgets", {})
    key, drawn_variant = current.get(name, (f"setting-{name}", variant))
    if drawn_variant != variant or st.session_state.get(key, value) != value:
        key = f"setting-{name}@{int(key.partition('@')[2] or 0) + 1}"
    current[name] = key, variant
    if key not in st.session_state:
        st.session_state[key] = value

    def changed() -> None:
        if current[name][0] == key:
            write(name, st.session_state[key])
            if then:
                then()

    return {"key": key, "on_change": changed}


def bind(
    widget: Callable[..., Any],
    label: str,
    name: str,
    value: Any,
    *args: Any,
    then: Callable[[], None] | None = None,
    variant: Hashable = None,
    **style: Any,
) -> Any:
    """Draw `widget(label, *args, **style)` so that it shows `value` and writes to this setting.

    `then` runs after each change. The browser knows an option by its label, so a widget whose labels change needs a
    new `variant` each time.
    """
    # The value is the default too: a widget that the browser builds late, as in a popover, starts from its default.
    if widget in (st.selectbox, st.radio):
        style["index"] = None if value is None else args[0].index(value)
    else:
        style["default" if widget in (st.multiselect, st.segmented_control) else "value"] = value
    return widget(label, *args, **_tied_to(name, value, then, variant), **style)


def pick(
    widget: Callable[..., Any], label: str, name: str, options: Sequence[Value], default: Value, **style: Any
) -> Value:
    """A select box, radio, select slider or segmented control (give it `required=True`) for a setting."""
    value = read(name, default, options)
    bind(widget, label, name, value, options, **style)
    return value


def slider(label: str, name: str, steps: range, default: int, **style: Any) -> int:
    value = read(name, default, steps)
    bind(st.slider, label, name, value, steps[0], steps[-1], step=steps.step, **style)
    return value


def toggle(label: str, name: str, default: bool = False, **style: Any) -> bool:
    value = read(name, default)
    bind(st.toggle, label, name, value, **style)
    return value


def tabs(name: str, labels: list[str], then: Callable[[], None] | None = None) -> tuple[str, DeltaGenerator]:
    """The open tab's label and container. Draw only that one."""
    label = read(name, labels[0], labels)
    return label, st.tabs(labels, **_tied_to(name, label, then))[labels.index(label)]
