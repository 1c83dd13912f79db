"""Renders the fight page's templates, and reuses the HTML of those whose context is unchanged."""

from collections import deque
from collections.abc import Hashable
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from fracas.live.views.action_options import format_probability
from fracas.live.views.map import format_object_square
from fracas.web.table.attributes import format_action_attribute, format_selection_attribute
from fracas.web.table.labels import extract_question_warning, get_verb_title, summarize_notes
from fracas.web.templating import templates

# Enough for the GM's and a player's version of a fragment, in and out of the creature's turn.
MAX_VERSION_COUNT = 4
MAX_FRAGMENT_COUNT = 500


def render_template(template_name: str, **context: Any) -> str:
    return templates.get_template(f"table/{template_name}.html").render(context)


@lru_cache(maxsize=8192)
def render_macro(macro_name: str, *arguments: Any) -> Markup:
    return Markup(
        getattr(templates.get_template("table/macros.html").module, macro_name)(*arguments)
    )


templates.filters |= {
    "extract_question_warning": extract_question_warning,
    "format_probability": format_probability,
    "get_verb_title": get_verb_title,
    "format_object_square": format_object_square,
}
templates.globals |= {
    "format_action": format_action_attribute,
    "format_selection_attribute": format_selection_attribute,
    "render_macro": render_macro,
    "summarize_notes": summarize_notes,
}


class FragmentCache:
    """The recent renders of one fight, across steps and viewers. Its channel serializes calls."""

    def __init__(self) -> None:
        self.versions: dict[tuple[str, Hashable], deque[tuple[dict[str, Any], str]]] = {}

    def render_fragment(self, template_name: str, subject: Hashable, /, **context: Any) -> str:
        """Return the HTML of an equal `context` if there is one, so no value may mutate later.

        `subject`, such as a creature's id, only selects the contexts that are compared.
        """
        versions = self.versions.get((template_name, subject))
        if versions is None:
            if len(self.versions) >= MAX_FRAGMENT_COUNT:
                self.versions.clear()
            versions = self.versions[template_name, subject] = deque(maxlen=MAX_VERSION_COUNT)
        for cached_context, html in versions:
            if cached_context == context:
                return html
        html = render_template(template_name, **context)
        versions.appendleft((context, html))
        return html
