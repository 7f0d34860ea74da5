"""The templates of every web page. All that they are given is escaped."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

PACKAGE = Path(__file__).parents[1]
STATIC = PACKAGE / "report" / "static"

_ENVIRONMENT = Environment(
    loader=FileSystemLoader([PACKAGE / name / "templates" for name in ("report", "server")]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters["figure"] = lambda value, digits=3: (
    "–" if value is None else f"{value:.{digits}f}"
)
_ENVIRONMENT.globals["scripts"] = lambda folder, *names: Markup("").join(
    Markup('<script src="{}/{}.js"></script>').format(folder, name) for name in names
)


def render_page(template: str, **values: Any) -> str:
    return _ENVIRONMENT.get_template(template).render(values)
