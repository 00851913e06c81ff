"""A product's own cells: its identifiers, texts, units, media and relations."""

from __future__ import annotations

import re

from transformations.budget import spend
from transformations.readers.bmecat.elements import Children, children, every, first, inside, text
from transformations.readers.bmecat.header import Header

Cells = dict[str, str]
DETAILS = {
    "EAN": "ean",
    "MANUFACTURER_NAME": "manufacturer",
    "MANUFACTURER_PID": "manufacturer_sku",
    "SUPPLIER_ALT_PID": "alternative_sku",
    "DELIVERY_TIME": "delivery_days",
}
ORDER_DETAILS = {
    "ORDER_UNIT": "order_unit",
    "CONTENT_UNIT": "content_unit",
    "NO_CU_PER_OU": "content_per_order_unit",
    "QUANTITY_MIN": "minimum_quantity",
    "QUANTITY_INTERVAL": "quantity_interval",
    "PRICE_QUANTITY": "price_quantity",
}
GTIN_TYPES = ("gtin", "ean", "upc", "")
PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|tiff?|bmp|svg|avif)(?:$|[?#])", re.IGNORECASE)
WHOLE_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//|\\\\")
# The standard's purposes and ETIM's codes that show the product, the main picture first.
PICTURE_RANKS = {"normal": 0, "MD01": 0, "": 1, "detail": 1, "MD02": 1, "MD20": 2, "others": 2, "thumbnail": 3}
PICTURE_RANKS |= {f"MD{number}": 1 for number in range(23, 31)}
FREE_ROOT_LENGTH = 200


def details_of(product: Children, header: Header) -> Cells:
    details, order = inside(product, "PRODUCT_DETAILS"), inside(product, "PRODUCT_ORDER_DETAILS")
    language, logistics = header.language, inside(product, "PRODUCT_LOGISTIC_DETAILS")
    cells = {column: text(details[name][0]) for name, column in DETAILS.items() if name in details}
    cells |= {column: text(order[name][0]) for name, column in ORDER_DETAILS.items() if name in order}
    cells["title"] = language.first(details, "DESCRIPTION_SHORT")
    cells["description"] = language.first(details, "DESCRIPTION_LONG")
    cells["keywords"] = "|".join(language.every(details, "KEYWORD"))
    cells["languages"] = "|".join([code for each in details.get("DESCRIPTION_SHORT", ()) if (code := each.get("lang"))])
    cells["status"] = "|".join([each.get("type") or text(each) for each in details.get("PRODUCT_STATUS", ())])
    cells["gtin"] = _gtin(details) or cells.get("ean", "")
    if "MANUFACTURER_IDREF" in details:
        cells.setdefault("manufacturer", header.party(first(details, "MANUFACTURER_IDREF")))
    cells["country_of_origin"] = header.country_of_origin
    if logistics:
        cells["customs_number"] = "|".join(every(inside(logistics, "CUSTOMS_TARIFF_NUMBER"), "CUSTOMS_NUMBER"))
        cells["country_of_origin"] = "|".join(every(logistics, "COUNTRY_OF_ORIGIN")) or header.country_of_origin
        cells["weight_kg"] = first(inside(logistics, "PRODUCT_DIMENSIONS"), "WEIGHT")
    if related := product.get("PRODUCT_REFERENCE"):
        cells["related_skus"] = "|".join([first(children(each), "PROD_ID_TO") for each in related])
        cells["relation_types"] = "|".join([each.get("type", "") for each in related])
    return cells | _media(product, header)


def _gtin(details: Children) -> str:
    if "INTERNATIONAL_PID" not in details:
        return ""
    codes = {each.get("type", "").lower(): text(each) for each in reversed(details["INTERNATIONAL_PID"])}
    return next((codes[kind] for kind in GTIN_TYPES if codes.get(kind)), "")


def _media(product: Children, header: Header) -> Cells:
    own, of_etim = inside(product, "MIME_INFO"), inside(product, "USER_DEFINED_EXTENSIONS", "MIME_INFO")
    addresses, purposes = [], []
    pictures: list[tuple[int, int, int, str]] = []
    for mime in map(children, (*own.get("MIME", ()), *of_etim.get("MIME", ()))):
        source = header.language.first(mime, "MIME_SOURCE") or header.language.first(mime, "MIME_FILENAME")
        if not source:
            continue
        purpose, kind = first(mime, "MIME_PURPOSE") or first(mime, "MIME_CODE"), first(mime, "MIME_TYPE").lower()
        addresses.append(_address(header.media_root, source))
        purposes.append(purpose)
        is_picture = kind.startswith("image") or PICTURE_FILE.search(source) or (not kind and purpose == "MD01")
        if is_picture and (rank := PICTURE_RANKS.get(purpose, PICTURE_RANKS.get(purpose.lower()))) is not None:
            order = first(mime, "MIME_ORDER")[:9]
            pictures.append((rank, int(order) if order.isdecimal() else 0, len(pictures), addresses[-1]))
    if not addresses:
        return {}
    images = dict.fromkeys([picture[-1] for picture in sorted(pictures)])
    stated = "|".join(purposes) if any(purposes) else ""
    return {"media": "|".join(addresses), "media_purposes": stated, "images": "|".join(images)}


def _address(root: str, source: str) -> str:
    if not root or WHOLE_ADDRESS.match(source):
        return source
    spend(len(root) - FREE_ROOT_LENGTH)
    return root + source if root.endswith(("=", "\\")) else f"{root.rstrip('/')}/{source.lstrip('/')}"
