"""A picture's thumbnail. A supplier's own bytes never reach a page."""

import io
from typing import IO

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.templatetags.static import static
from django.views.decorators.cache import cache_control

from imports.accounts.access import scoped
from imports.pictures.keeping import opener
from imports.pictures.models import Picture

SIZE = (160, 160)
MOST_PIXELS = 40_000_000
FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "TIFF", "BMP")  # EPS would start another program


@cache_control(private=True, max_age=24 * 3600)
def thumbnail(request: HttpRequest, digest: str) -> HttpResponse:
    picture = scoped(Picture.objects.filter(digest=digest, is_stored=True), request.user).first()
    if picture is None:
        raise Http404
    with opener(picture.organization_id)(digest) as file:
        small = _small(file)
    return HttpResponse(small, content_type="image/webp") if small else redirect(static("sdm/no-thumbnail.svg"))


def _small(file: IO[bytes]) -> bytes | None:
    from PIL import Image, ImageOps

    try:
        with Image.open(file, formats=FORMATS) as image:
            image.draft("RGB", SIZE)
            if image.width * image.height > MOST_PIXELS:
                return None
            image.thumbnail(SIZE)
            ImageOps.exif_transpose(image).convert("RGBA").save(small := io.BytesIO(), "WEBP")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):  # what Pillow raises for a damaged file
        return None
    return small.getvalue()
