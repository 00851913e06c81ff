"""What a supplier hears of lists, attributes, measures, variants, pictures and categories."""

import pytest

from imports.masterdata.models import MasterDataList
from tests.admin import lists
from tests.links.supplying import texts_in

COLUMNS = {"sku": "Nr", "title": "Text", "group": "Gruppe", "size": "Mass", "volt": "Spannung", "length": "Länge"}
OWN = {"type": "mapping", "fields": [{"name": name, "from": own, "required": False} for name, own in COLUMNS.items()]}
NET = {"type": "compute", "fields": [{"name": "hush_net", "expression": "volt * 0.6317"}]}
FIELDS = [{"name": "group", "type": "category", "tree": "hush tree"}, {"name": "size", "type": "measure", "unit": "mm"}]
VARIANTS = {"type": "variants", "name": "parent", "by": ["group"], "axes": ["size"], "shared": ["title", "hush_net"]}
ROWS = {
    "A;Rohr;G;1 m;230": None,
    "unknown;Rohr;Z;2 m;230": None,
    "B;Rohr;G;3 m;": 'Fill in column "Spannung".',
    "C;Rohr;L;4 m;230": 'This kind of article needs a value for "length"',
    "no field;Rohr;N;5 m;230": None,
    "D;Rohr;G;6 kg;230": 'Column "Mass": give the value in "mm"',
    "E;Rohr;G;100 cm;230": 'Column "Mass": another variant',
    "F;Muffe;G;7 m;230": 'Column "Text": enter the same value',
    "net;Rohr;G;8 m;110": None,
}


def test_a_reason_names_the_suppliers_column_and_no_list(make_guest, organization):
    tree = MasterDataList.objects.create(organization=organization, name="hush tree", list_type="custom", key=["code"])
    lists.deliver(tree, "code,parent,required\nG,,volt\nL,,length\nN,,hush\n")
    guest = make_guest([OWN], [{"type": "normalization", "fields": FIELDS}, NET, VARIANTS])
    job = guest.deliver("\n".join(["Nr;Text;Gruppe;Mass;Spannung", *ROWS]))
    expected = list(filter(None, ROWS.values()))
    assert job.rows_rejected == len(ROWS) - 1
    assert [reason[: len(start)] for reason, start in zip(guest.reasons(job), expected, strict=True)] == expected
    assert "hush" not in guest.reads(job) + texts_in(guest.workbook(job))
    assert "length" in [cell.value for cell in guest.workbook().active[1]]


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ({"type": "pictures", "name": "image", "named_after": "sku", "missing": "reject"}, 'Column "Nr": no picture'),
        ({"type": "classification", "name": "group", "from": ["title"]}, 'Fill in column "Text".'),
    ],
)
def test_pictures_and_categories(make_guest, step, said):
    guest = make_guest([OWN], [step])
    assert guest.reasons(guest.deliver("Nr;Text\nA;\nB;Rohr\n"))[0].startswith(said)
