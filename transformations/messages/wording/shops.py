"""Wording about files for shops."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "shop_option.axes": _("Variants need at least one field in which they differ."),
    "shop_option.models": _("Product models need the field with the parent's code, and the code of a family variant."),
    "shop_option.picture_attributes": _("Name the attributes that take the pictures."),
    "shop_option.akeneo_only": _("This option is for Akeneo alone."),
    "shop_option.identifier": _("List the columns, with the product's identifier first."),
    "shop_option.needed": _("This system needs a column {name:q}."),
    "shop_option.made": _("SDM makes the column {name:q} itself. Leave it out."),
    "shop_option.dialect": _(
        "This system's files are UTF-8 with a decimal point, and only Akeneo's may have semicolons."
    ),
    "shop.deletion": _(
        "Article {code:q} is a deletion, which this file would import as a product. "
        "Filter such rows, or export the whole catalogue."
    ),
    "shop.no_code": _("Column {name:q} is empty in {where}, and the importer knows articles by it."),
    "shop.same_code": _("Several articles have the code {code:q}, and the importer would keep only one."),
    "shop.empty": _("Article {code:q} has no value for {name:q}, which the importer needs."),
    "shop.not_a_number": _(
        "Article {code:q} has {value:q} for {name:q}, which the importer could misread. Give the field the type number."
    ),
    "shop.too_precise": _(
        "Article {code:q} has {value:q} for {name:q}, and the importer keeps {digits} decimals. Round it in a step."
    ),
    "shop.not_whole": _("Article {code:q} has {value:q} for {name:q}, which must be whole. Round it in a step."),
    "shop.not_shared": _(
        "The variants of {parent:q} differ in {name:q}, of which the importer keeps one for the product: "
        "{first:q} and {value:q}. Assign a field that they share."
    ),
    "shop.no_axis": _("Variant {code:q} has no value for {name:q}, though others of {parent:q} have one."),
    "shop.same_axes": _("Variant {code:q} differs in no axis from an earlier one of {parent:q}."),
    "shop.many_axes": _("Article {code:q} has more axes than the {limit} that the importer takes."),
    "shop.many_variants": _("Product {parent:q} has more variants than the {limit:,} that the importer takes."),
    "shop.many_pictures": _("Article {code:q} has more pictures than the {limit:,} that the file has room for."),
    "shop.delivered_picture": _(
        "Article {code:q} has a delivered picture, and the importer needs a web address. "
        "Give the output format the address at which you publish the pictures."
    ),
    "shop_option.picture_address": _("Give the address of a folder, such as https://example.com/pictures."),
    "shop.not_an_address": _("Article {code:q} has the picture {value:q}, and the importer needs a web address."),
    "shop.no_handle": _("No address in the shop can be made from {code:q}, since it has no letter or digit."),
    "shop.same_handle": _("The product {code:q} would get the address {value:q} in the shop, which another one has."),
    "shop.parent_is_article": _("The parent's code {parent:q} is also an article's, and each code is taken only once."),
    "shop.comma": _("Article {code:q} has {value:q} for {name:q}, and the importer would split it at the comma."),
}
