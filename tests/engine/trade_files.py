"""BMEcat and DATANORM files made in memory."""


def tags(**texts):
    return "".join(f"<{tag}>{text}</{tag}>" for tag, text in texts.items())


def price(amount, kind="net_list", **more):
    return f'<PRODUCT_PRICE price_type="{kind}">{tags(PRICE_AMOUNT=amount, **more)}</PRODUCT_PRICE>'


def period(*prices, start="", end=""):
    return tags(PRODUCT_PRICE_DETAILS=tags(VALID_START_DATE=start, VALID_END_DATE=end) + "".join(prices))


def product(sku, *parts, mode="", title="Lamp"):
    details = tags(PRODUCT_DETAILS=tags(DESCRIPTION_SHORT=title)) if title else ""
    return f'\n<PRODUCT mode="{mode}">{tags(SUPPLIER_PID=sku)}{details}{"".join(parts)}</PRODUCT>'


def features(*each, system=""):
    listed = "".join(tags(FEATURE=one) for one in each)
    return tags(PRODUCT_FEATURES=tags(REFERENCE_FEATURE_SYSTEM_NAME=system, REFERENCE_FEATURE_GROUP_ID="G1") + listed)


def variants(name, order, **supplements):
    options = (tags(VARIANT=tags(FVALUE=value, SUPPLIER_AID_SUPPLEMENT=code)) for value, code in supplements.items())
    return tags(FNAME=name, VARIANTS="".join(options) + tags(VORDER=order))


def group(code, name, parent="0", kind="leaf"):
    return (
        f'<CATALOG_STRUCTURE type="{kind}">{tags(GROUP_ID=code, GROUP_NAME=name, PARENT_ID=parent)}</CATALOG_STRUCTURE>'
    )


def assigned(sku, code, mode="new"):
    inside = tags(PROD_ID=sku, CATALOG_GROUP_ID=code)
    return f'\n<PRODUCT_TO_CATALOGGROUP_MAP mode="{mode}">{inside}</PRODUCT_TO_CATALOGGROUP_MAP>'


def bmecat(*body, header="", transaction="T_NEW_CATALOG", supplier="Lumo"):
    catalogue = tags(CATALOG=tags(LANGUAGE="deu", CURRENCY="EUR") + header, SUPPLIER=tags(SUPPLIER_NAME=supplier))
    return f'<BMECAT version="2005">{tags(HEADER=catalogue, **{transaction: "".join(body)})}</BMECAT>'


def datanorm(*records, version=4, encoding="cp850"):
    header = "V 010127" + "Volta".ljust(115) + "04EUR" if version == 4 else "V;050;A;20270101;EUR;Volta;;"
    return "".join(f"{line}\r\n" for line in (header, *records)).encode(encoding)


def article(sku, cents="1000", *, flag="N", title="Rohr", kind="1", unit="0", group="", main="", text=""):
    return f"A;{flag};{sku};00;{title};;{kind};{unit};St;{cents};{group};{main};{text};"
