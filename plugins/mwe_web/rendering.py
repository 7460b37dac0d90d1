"""The dashboard's templates, and the addresses that they link to."""

from urllib.parse import quote

from jinja2 import Environment, PackageLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from mwe_core.commands import KINDS, differences, short_id, when
from mwe_web.excerpts import parts
from mwe_web.markup import markdown


def page_url(wiki: str, page: str = "") -> str:
    return f"/wiki/{quote(wiki)}/{quote(page)}"


_templates = Environment(
    loader=PackageLoader("mwe_web"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.filters.update(markdown=markdown, short=short_id, when=when)
_templates.globals.update(page_url=page_url, differences=differences, parts=parts, kinds=KINDS)


def render(request: Request, template: str, status: int = 200, /, **values: object) -> Response:
    memory = getattr(request.state, "memory", None)
    html = _templates.get_template(f"{template}.html").render(
        values,
        user=memory and memory.user,
        form_key=memory and request.state.form_key,
        path=request.scope["path"],
    )
    return HTMLResponse(html.encode(errors="replace"), status)
