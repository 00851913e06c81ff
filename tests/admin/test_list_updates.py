"""A delivery changes only what it has, and says what is unclear."""

from tests.admin.lists import add_list, deliver, live_rows, page_of
from transformations.ready_made import ready_made_formats


def updated(organization, config, first, second, name="articles.csv"):
    master_list = add_list(organization, mode="upsert", config=config)
    assert deliver(master_list, first, name=name).status == "done"
    return deliver(master_list, second, name=name), live_rows(master_list)


def test_a_default_is_only_for_new_records(organization):
    config = {"apply_common_functions": [{"set_default_order_unit": "STK"}]}
    first, second = "article_id1,gross_price,order_units\n1,5,KAR\n", "article_id1,gross_price\n1,6\n2,7\n"
    assert updated(organization, config, first, second)[1] == [["1", "6", "KAR"], ["2", "7", "STK"]]


def test_a_bmecat_price_update_erases_no_title_or_ean(organization):
    def catalogue(transaction, details, price):
        prices = f'<ARTICLE_PRICE price_type="net_list"><PRICE_AMOUNT>{price}</PRICE_AMOUNT></ARTICLE_PRICE>'
        article = f"<SUPPLIER_AID>1</SUPPLIER_AID>{details}<ARTICLE_PRICE_DETAILS>{prices}</ARTICLE_PRICE_DETAILS>"
        return f'<BMECAT version="1.2"><{transaction}><ARTICLE>{article}</ARTICLE></{transaction}></BMECAT>'

    columns = {"article_id1": "sku", "description": "{sku}: {title}", "article_id2": "ean"}
    config = {
        "input_format": ready_made_formats()["bmecat-1-2"]["params"],
        "columns": columns | {"gross_price": "net_list_price"},
    }
    details = "<ARTICLE_DETAILS><DESCRIPTION_SHORT>Bolt</DESCRIPTION_SHORT><EAN>40</EAN></ARTICLE_DETAILS>"
    first, second = catalogue("T_NEW_CATALOG", details, 5), catalogue("T_UPDATE_PRICES", "", 6)
    assert updated(organization, config, first, second, "items.xml")[1] == [["1", "1: Bolt", "40", "6"]]


def test_an_upsert_rejects_keyless_and_differing_rows(organization):
    header = "article_id1,description\n"
    job, rows = updated(organization, {}, header + "1,bolt\n", header + ",none\n1,a\n1,b\n2,nut\n")
    assert (job.rows_rejected, rows) == (3, [["1", "bolt"], ["2", "nut"]])


def test_one_price_for_an_articles_differently_priced_units_is_held(organization):
    first = "article_id1,order_units,gross_price\n1,STK,1\n1,KAR,90\n"
    job, rows = updated(organization, {}, first, "article_id1,gross_price\n1,2\n")
    assert (job.is_held, job.version.held_because.key, rows[1][1]) == (True, "held.unclear_rows", "90")


def test_a_replacing_delivery_names_bad_keys_and_is_held_if_it_loses_a_column(organization, client_as):
    master_list = add_list(organization)
    job = deliver(master_list, "article_id1,description\n,none\n1,a\n1,b\n")
    assert {notice["code"] for notice in job.report["notices"]} == {"empty_key", "shared_key"}
    other = add_list(organization, "Other")
    deliver(other, "article_id1,description\n1,bolt\n")
    assert "description" in deliver(other, "article_id1\n1\n").version.held_because


def test_an_unknown_partition_is_named(organization, client_as):
    master_list, viewer = add_list(organization), client_as("member")
    deliver(master_list, "article_id1,partition_id\n1,main\n2,K1\n")
    for partition, is_named in (("K1", False), ("main", False), ("K2", True)):
        page = viewer.get(page_of(master_list, "records"), {"partition": partition})
        assert ("No record has the partition" in page.text) == is_named
