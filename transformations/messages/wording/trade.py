"""Wording about BMEcat and DATANORM files."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "file_kind.bmecat": _("BMEcat"),
    "file_kind.datanorm": _("DATANORM"),
    "misfit.version": _("the file is not of version {version}"),
    "misfit.sender": _("the file is not from {name:q}"),
    "misfit.not_bmecat": _("it reads BMEcat, and the document element is {top:q}"),
    "trade_option.day": _("{text:q} is not a day. Write it as 2027-01-31."),
    "several_prices": _("Article {sku:q} has several prices that all apply. Which one is right in such a case?"),
    "several_prices.lowest": _("The lowest"),
    "several_prices.highest": _("The highest"),
    "several_prices.latest": _("The one that starts last, or else stands last in the file"),
    "price_by_territory": _("Article {sku:q} has different prices for different countries. Which country is yours?"),
    "price_by_territory.abroad": _(
        "The catalogue is for {code}, and article {sku:q} only has prices for other countries. Which country is yours?"
    ),
    "price_by_currency": _("Article {sku:q} has prices in several currencies. Which currency is yours?"),
    "answer.prices_for": _("The prices for {code}"),
    "answer.elsewhere": _("The prices that name no country"),
    "answer.no_price": _("Leave the price empty"),
    "price_out_of_date": _("The last price of article {sku:q} expired on {day}. What should such an article get?"),
    "price_out_of_date.later": _(
        "The first price of article {sku:q} only starts on {day}. What should such an article get?"
    ),
    "price_out_of_date.nearest": _("The price that expired last, or else the one that starts first"),
    "other_price_type": _(
        "Article {sku:q} has neither a customer's price nor a list price, only {names:list}. Should that be its price?"
    ),
    "other_price_type.take": _("Take {name:q} where there is no other"),
    "no_price": _("Some articles have no price that applies, so theirs is empty."),
    "price_quantity_not_sent": _(
        "This update does not say how many order units the price of article {sku:q} is for. How many are its prices "
        "for? If that differs by article, deliver the catalogue and its updates to a supplier, which remembers it."
    ),
    "price_quantity_not_sent.per": _("Each price is for {count:,} {count:unit/units}"),
    "surcharges": _(
        "Article {sku:q} has tiers or surcharges, such as for copper, which SDM does not work out. "
        "What should such an article get?"
    ),
    "surcharges.base_price": _("Its base price, without them"),
    "surcharges.reject": _("Reject it"),
    "has_surcharges": _("The article has tiers or surcharges, and the format says to reject such articles."),
    "text_without_article": _(
        "This long text changes, and the delivery lacks articles that use it. Ask for them, or for the whole catalogue."
    ),
    "part_of_description": _(
        "Only a part of this article's description came with the change. Ask for both its long text and its "
        "dimension text, or for the whole catalogue."
    ),
    "price_without_article": _("Prices and other records for articles that the catalogue lacks were left out."),
    "unreadable_price.number": _("{name} is {value:q}, which is not a number."),
    "unreadable_price.date": _("A price is valid from or until {value:q}, which is not a date."),
    "unreadable_price.units": _("It is not clear how many order units the price is for: the file says {values:list}."),
    "unreadable_price.record": _(
        "The price, its type or its unit is not one that DATANORM allows. A text may hold a semicolon."
    ),
    "unreadable_price.change": _("In a change of this article's price, the price, its type or its unit is not valid."),
    "no_article_number": _("The article has no number."),
    "deletion_among_prices": _("An update of prices cannot delete an article."),
    "article_renumbered": _("The supplier has given this article another number. Ask for the whole catalogue."),
    "language_missing": _("The catalogue is not in the language {name:q}, only in {names:list}."),
    "groups_of_other_articles": _("The update also assigns groups to articles that it does not hold."),
    "long_text_missing": _("Some articles refer to a long text that the delivery does not hold."),
    "records_not_read": _("Records of the types {names:list}, such as sets and services, are not read."),
    "bmecat_without_products": _("The BMEcat file holds no products."),
    "bmecat_out_of_order": _("At line {line} the header comes after the products. Ask for a corrected file."),
    "bmecat_out_of_order.transactions": _(
        "At line {line} a second transaction begins, and BMEcat allows one in a file. Ask for a corrected file."
    ),
    "datanorm_without_articles": _(
        "The DATANORM file holds no articles, prices or discounts. Send it together with the file of articles."
    ),
    "datanorm_line": _("line {line}"),
    "datanorm_line.in_file": _("{file:q}, line {line}"),
    "datanorm_version": _("The file is DATANORM {version}. Ask for version 4 or 5."),
    "datanorm_set_differs": _(
        "{file:q} has another DATANORM version or currency than {other:q}. Send them separately."
    ),
    "datanorm_damaged": _("The file is damaged ({place}): this is not a DATANORM record. Ask for a corrected file."),
    "datanorm_damaged.short": _("The file is damaged ({place}): the record is cut off. Ask for a corrected file."),
    "datanorm_damaged.flag": _(
        "The file is damaged ({place}): the article is not marked as new, changed or deleted. Ask for a corrected file."
    ),
    "datanorm_damaged.line_number": _(
        "The file is damaged ({place}): a line of text has no valid number. Ask for a corrected file."
    ),
    "datanorm_damaged.count": _(
        "The file is damaged ({place}): it has fewer records than its last one says. Ask for a corrected file."
    ),
}
