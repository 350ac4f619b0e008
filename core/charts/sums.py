"""A split's numbers as small pieces of HTML, which repaint sooner than any chart. Their classes are in style.css."""

from collections.abc import Sequence
from html import escape

from core import palette, wording
from core.data.schema import Schema
from core.tree.explain import Group, SplitSum
from core.tree.narration import amount_text, impurity_name, impurity_text, impurity_unit
from core.tree.settings import TreeSettings
from core.tree.working import working

MOST_GROUPS = 14


def equation_html(settings: TreeSettings, total: SplitSum) -> str:
    def term(value: float, name: str, tag: str = "span") -> str:
        return f"<{tag}><b>{amount_text(settings, value)}</b><small>{name}</small></{tag}>"

    measure = impurity_name(settings).removesuffix(" impurity")
    terms = [term(total.parent.impurity, f"{measure} before"), "<i>−</i>", term(total.weighted, "weighted after")]
    terms += ["<i>=</i>", term(total.gain, "bits gained" if impurity_unit(settings) else "gain", "em")]
    ratio = ""
    if settings.criterion == "gain_ratio":
        _, division, result = working(settings, total)[-1]
        ratio = f"<p>gain / split information = {division} = <b>{result}</b></p>"
    return f'<div class="equation">{"".join(terms)}{ratio}</div>'


def groups_html(schema: Schema, settings: TreeSettings, groups: Sequence[Group]) -> str:
    """A bar for each group, as long as its rows and striped by class."""
    colours, largest = palette.class_colours(len(schema.classes)), max(group.weight for group in groups)
    rows = []
    for group in groups[:MOST_GROUPS]:
        parts = [
            (colour, count, f"{wording.clipped(wording.label(label), 20)}: {count:,.0f}")
            for label, colour, count in zip(schema.classes, colours, group.counts, strict=True)
            if count
        ] or [(palette.RAMP[1], group.weight, f"mean {wording.rounded(group.mean)}")]
        stripes = "".join(f'<i style="background:{colour};flex:{count}"></i>' for colour, count, _ in parts)
        tally = ", ".join(text for *_, text in sorted(parts, key=lambda part: -part[1])[:3]) + ", …" * (len(parts) > 3)
        rows.append(
            f"<div><b>{escape(wording.clipped(group.name, 70))}</b>"
            f"<span>{impurity_text(settings, group.impurity)}</span>"
            f'<div class="bar" style="width:{100 * group.weight / largest:.1f}%">{stripes}</div>'
            f"<small>{wording.count(group.weight, 'row')} · {escape(tally)}</small></div>"
        )
    if len(groups) > MOST_GROUPS:
        rows.append(f"<small>and {len(groups) - MOST_GROUPS:,} more</small>")
    return f'<div class="groups">{"".join(rows)}</div>'


def working_html(settings: TreeSettings, total: SplitSum) -> str:
    rows = (
        f"<tr><th>{escape(wording.clipped(name, 60))}</th><td>{terms} = <b>{result}</b></td></tr>"
        for name, terms, result in working(settings, total)
    )
    return f'<table class="working">{"".join(rows)}</table>'
