"""A category tree: setting it up from a file, its counts, and completeness."""

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from imports.masterdata.models import MasterDataList
from imports.suppliers.models import Supplier
from tests.admin import lists
from tests.admin.dictionaries import add_custom, choose, entries, run_queued
from tests.admin.suppliers import add_layout, add_supplier, deliver, live
from tests.admin.test_classification import Person

TREE = "code,parent,label,required\nE,,Electrical,volt\nC,E,Cables,length\nL,E,Lamps,\nT,,Tools,\n"
STEP = {"type": "normalization", "fields": [{"name": "kind", "type": "category", "tree": "tree"}]}
HEADER = "sku,kind,volt,length\n"


@pytest.fixture
def tree(organization):
    return add_custom(organization, "tree", TREE)


@pytest.fixture
def volta(organization, tree):
    add_layout(organization, steps=[STEP], guards=[])
    return add_supplier(organization)


@pytest.fixture
def manager(client_as):
    return client_as("manager")


def shown(client, supplier, page="", query=""):
    return client.get(reverse(f"admin:catalogue{page}", args=[supplier.project_id]) + query).context


def figures(client, supplier, query=""):
    page = shown(client, supplier, "_completeness", query)
    rows = [(each.name, own) for each, own in page["by_supplier"]] + [(row[0], row[3]) for row in page["by_category"]]
    return {name: (own.articles, own.incomplete, dict(own.missing)) for name, own in rows}


def test_counts_include_descendants_and_lead_to_the_articles(manager, tree, volta):
    deliver(volta, HEADER + "1,C,1,1\n2,Cables,1,1\n3,L,1,\n4,E,1,\n5,T,,\n6,,,\n")
    for page in (shown(manager, volta, "_categories"), manager.get(lists.page_of(tree, "tree")).context):
        assert {node[0]: node[3:5] for node in page["nodes"]} == {"E": [1, 4], "C": [2, 2], "L": [1, 1], "T": [1, 1]}
        assert page["unplaced"] == 1
    assert [row["key"] for row in shown(manager, volta, query="?category=E")["rows"]] == ["1", "2", "3", "4"]
    lists.deliver(tree, TREE.replace("T,,Tools,\n", ""))
    assert shown(manager, volta, "_categories")["astray"] == [("T", 1)]
    lists.deliver(tree, TREE.replace("E,,", "E,C,"))
    assert "circle" in shown(manager, volta, "_completeness")["problem"]


def test_rejected_rows_count_until_they_are_mended(manager, tree, volta):
    deliver(volta, HEADER + "1,C,1,1\n2,C,1,1\n3,L,1,\n")
    deliver(volta, HEADER + "1,C,1,1\n2,C,1,\n3,L,1,\n4,C,,\n")
    assert deliver(add_supplier(volta.organization, "Ohm"), HEADER + "1,L,,\n").is_held
    lacking = {"length": 2, "volt": 1}
    assert figures(manager, volta) == {
        "Volta": (4, 2, lacking), "Ohm": (1, 1, {"volt": 1}), "C": (3, 2, lacking), "L": (2, 1, {"volt": 1}),
    }  # fmt: skip
    Supplier.objects.update(mode="upsert")
    deliver(volta, HEADER + "4,C,1,1\n")
    assert figures(manager, volta, "?category=C") == dict.fromkeys(["Volta", "C"], (3, 1, {"length": 1}))
    lists.deliver(tree, TREE.replace("Lamps,", "Lamps,watt"))
    assert figures(manager, volta, f"?supplier={volta.pk}")["L"] == (1, 1, {"watt": 1})


def test_classes_and_a_suppliers_own_categories_map_onto_the_tree(manager, volta):
    ohm = add_supplier(volta.organization, "Ohm")
    for each in (volta, ohm):
        deliver(each, HEADER + "1,EC000057,1,1\n2,WG10,1,1\n3,Shop > Lamp,1,\n")
    found = [(each.value, len(each.senders), each.suggestion) for each in entries(manager)]
    assert found == [("EC000057", 2, None), ("Shop > Lamp", 2, "L"), ("WG10", 1, None), ("WG10", 1, None)]
    choose(manager, {"EC000057": "option:C", "WG10": "option:T", "Shop > Lamp": "new:Lamp"}, f"supplier={volta.pk}")
    assert live(volta, "kind") == {"1": "C", "2": "T"} and "needs its place" in manager.said
    assert {each.value: each.suggestion for each in entries(manager, f"supplier={ohm.pk}")} == {
        "EC000057": "C", "Shop > Lamp": "L", "WG10": None,
    }  # fmt: skip


def set_up(client, content, query="", form=None, **given):
    file = SimpleUploadedFile("ours.csv", content.encode())
    address = client.post(reverse("admin:dictionaries_set_up") + query, {"file": file, **given}).url
    run_queued()
    page = client.post(address, {**client.get(address).context["form"].data, **(form or {}), "save": ""})
    run_queued()
    return page


def test_top_categories_are_not_taken_for_headings(manager):
    rows = (
        f"{top},,Group {top},\n" + "".join(f"{top}{n},{top},Lamps {n},volt\n" for n in range(10, 30))
        for top in (11, 12, 13)
    )
    set_up(manager, "code,parent,label,required\n" + "".join(rows), name="Tree", holds="tree")
    assert MasterDataList.objects.get().live.records == 63


@pytest.mark.parametrize("content", ["white\nred\nblack, matt\n", "white;weiß\nred;rot\nblack, matt;\n"])
def test_options_without_a_header(manager, content):
    set_up(manager, content, form={"has_no_header": "on"}, name="Colours", holds="options")
    assert [row[0] for row in lists.live_rows(MasterDataList.objects.get())] == ["white", "red", "black, matt"]


def test_a_tree_and_options_are_set_up_from_files_as_people_have_them(manager):
    set_up(
        manager,
        "Hauptgruppe;Untergruppe;Pflichtattribute\nElektro;Kabel;volt, length\n;Lampen;\n",
        name="Tree",
        holds="tree",
    )
    tree = MasterDataList.objects.get(name="Tree")
    assert list(map(list, lists.live_rows(tree))) == [
        ["Elektro", "", "Elektro", ""],
        ["Elektro > Kabel", "Elektro", "Kabel", "volt|length"],
        ["Elektro > Lampen", "Elektro", "Lampen", ""],
    ]
    refused = set_up(manager, "ID,Parent ID,Name\n1,0,A\n2,9,B\n", f"?list={tree.pk}")
    assert "which is no category" in refused.text and tree.versions.count() == 1

    set_up(manager, "Nr;Farbe;en;Synonyme\n1;weiß;white;blanc, reinweiß\n2;rot;red;\n", name="Colours", holds="options")
    colours = MasterDataList.objects.get(name="Colours")
    assert list(map(list, lists.live_rows(colours))) == [["weiß", "white|blanc|reinweiß"], ["rot", "red"]]


def test_a_version_without_a_file_of_incomplete_articles_has_none(manager, volta):
    deliver(volta, HEADER + "1,T,,\n")
    default_storage.delete(f"{volta.live.folder}/incomplete.parquet")
    assert figures(manager, volta)["Volta"] == (1, 0, {})
    assert deliver(volta, HEADER + "1,T,,\n2,T,,\n").status == "done"


def test_a_project_that_becomes_a_supplier_needs_no_decision_twice(manager, tree, make_project, make_job):
    project = make_project({"type": "classification", "name": "kind", "from": ["title"]}, STEP)
    job = make_job(project, b"sku,title,kind\n1,Saw,Werkzeug\n2,Axe,\n")
    Person(manager, job).confirm("T", row=1)
    choose(manager, {"Werkzeug": "option:T"})
    manager.post(f"/admin/jobs/project/{project.pk}/as-supplier/", {"name": "New", "layout": 0, "key": "sku"})
    run_queued()
    assert live(Supplier.objects.get(), "kind") == {"1": "T", "2": "T"}
