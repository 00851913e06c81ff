"""Configuration in the form's words: in errors, and for those who may only read."""

import pytest
from django.core.exceptions import ValidationError
from django.utils.html import strip_tags

from imports.files.models import InputFormat
from imports.masterdata.models import MasterDataList
from imports.projects.models import Step


def multiplying(factor):
    return {"fields": [{"name": "sku"}, {"name": "price", "transformations": [{"name": "multiply", "factor": factor}]}]}


@pytest.mark.parametrize(
    ("row", "shown", "path"),
    [
        (
            Step(type="normalization", params=multiplying("x")),
            "Field price > Multiply > Multiply by: ",
            "fields[1].transformations[0].factor",
        ),
        (Step(type="mapping", params={"fields": [{"from": "a"}]}), "Field 1 > Name: ", "fields[0].name"),
        (
            InputFormat(
                file_type="excel", params={"sheets": [{"name": "A", "columns": [None, {"name": "b", "aliases": [""]}]}]}
            ),
            "Sheet A > Column b > Other names > Name 1: ",
            "sheets[0].columns[1].aliases[0]",
        ),
    ],
)
def test_an_error_has_the_forms_words_and_keeps_its_path(row, shown, path):
    with pytest.raises(ValidationError) as caught:
        row.clean_fields(exclude=["project", "organization", "name", "position"])
    (error,) = caught.value.error_dict["params"]
    assert (error.message[: len(shown)], error.problem.location) == (shown, path)


@pytest.mark.parametrize("role", ["member", "viewer"])
def test_someone_who_may_only_read_gets_an_outline(role, client_as, organization, make_project):
    client, project = client_as(role), make_project()
    Step.objects.create(project=project, type="normalization", params=multiplying(1.19))
    params = {"columns": [{"name": "<b>"}, None], "has_header": False}
    saved = InputFormat.objects.create(organization=organization, name="F", file_type="csv", params=params)
    config = {"columns": {"article_id1": "SKU"}}
    listed = MasterDataList.objects.create(organization=organization, name="L", list_type="articles", config=config)
    for address, words in (
        (f"jobs/project/{project.pk}", "Field price Multiply Multiply by: 1.19"),
        (f"files/inputformat/{saved.pk}", "Column &lt;b&gt; All other columns"),
        (f"masterdata/masterdatalist/{listed.pk}", "article_id1: SKU"),
    ):
        text = " ".join(strip_tags(client.get(f"/admin/{address}/change/").text).split())
        assert words in text
        assert "{&quot;" not in text
