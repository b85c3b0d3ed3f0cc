"""Reports are single HTML files, with their pictures inside."""

import base64
import io
from typing import Any

from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure

from bowlsight.vision.geometry import Image
from bowlsight.vision.photos import encode


def render(template: str, **values: Any) -> str:
    """`template` is a path within the package."""
    return Environment(loader=PackageLoader("bowlsight", "."), autoescape=True).get_template(template).render(values)


def inlined(picture: Figure | Image) -> str:
    if isinstance(picture, Figure):
        picture.savefig(buffer := io.BytesIO(), format="png")
        kind, data = "png", buffer.getvalue()
    else:
        kind, data = "jpeg", encode(picture)
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
