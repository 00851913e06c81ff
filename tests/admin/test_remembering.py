"""A remembered fix gives the next delivery what the correction gave this one, or is refused with a reason."""

import pytest

from imports.configuration.models import Revision
from tests.admin.reviewing import Reviewer
from transformations.review import remember

DOUBLE = {"name": "multiply", "factor": 2}
PRICE = {"name": "price", "type": "number", "requirement_level": "required"}
CAPPED = {**PRICE, "rules": [{"name": "max_value", "threshold": 100}]}


def mapping(*transformations, source="price", **step):
    price = {"name": "price", "from": source, "transformations": list(transformations)}
    return {"type": "mapping", "fields": [{"name": "sku"}, price], **step}


def checking(*fields, **step):
    return {"type": "normalization", "fields": list(fields), **step}


@pytest.fixture
def review(client_as, make_project, make_job):
    def start(steps, lines, role="manager"):
        content = "\n".join(["sku;price", *lines, ""]).encode()
        reviewer = Reviewer(client_as(role), make_job(make_project(*steps), content))
        reviewer.next_delivery = lambda: reviewer.output(make_job(reviewer.job.project, content))
        return reviewer

    return start


def fix_and_remember(reviewer, number, value):
    return reviewer.fix(number, value, remember_from=reviewer.preview(number, value)["id"])


@pytest.mark.parametrize(
    ("steps", "supplied", "value", "result"),
    [
        ([mapping(DOUBLE), checking(CAPPED)], "900", "9", "18"),
        ([checking({**PRICE, "transformations": [DOUBLE]})], "n/a", "1.250", "2500"),
        ([mapping(DOUBLE, transformations=[{"name": "trim_whitespaces"}]), checking(PRICE)], " n/a ", "2,5", "5"),
        ([mapping({"name": "map_values", "values": {"free": "0"}}), checking(PRICE)], "gift", "free", "0"),
        ([mapping(DOUBLE, source="{price}0"), checking(PRICE)], "x", "4", "8"),
    ],
)
def test_the_next_delivery_gets_the_corrected_value(review, steps, supplied, value, result):
    manager = review(steps, ["A;1,5", f"B;{supplied}"])
    assert "remembers" in fix_and_remember(manager, 3, value)["message"]
    assert manager.apply().output()[1] == f"B,{result}"
    assert manager.next_delivery() == manager.output()


def test_a_remembered_number_does_not_change_how_the_others_are_read(review):
    manager = review([checking(PRICE)], ["A;1.250", "B;n/a", "C;0.5"])
    fix_and_remember(manager, 3, "2,5")
    assert manager.next_delivery() == manager.apply().output() == ["A,1.25", "B,2.5", "C,0.5"]


def test_fixes_gather_in_one_map_before_the_other_transformations(review):
    manager = review([mapping(DOUBLE), checking(PRICE)], ["A;1,5", "B;n/a", "C;tbd"])
    fix_and_remember(manager, 3, "1"), fix_and_remember(manager, 4, "2")
    transformations = manager.job.project.steps.first().params["fields"][1]["transformations"]
    assert transformations == [{"name": "map_values", "values": {"n/a": "1", "tbd": "2"}, "match_case": True}, DOUBLE]
    latest = Revision.objects.first()
    assert (latest.way, latest.author) == ("Remember this fix", manager.job.corrections.first().created_by.username)


@pytest.mark.parametrize(
    ("steps", "supplied", "value", "reason"),
    [
        ([checking(PRICE)], "", "1", remember.EMPTY),
        ([checking(PRICE)], "n/a", "none", remember.STILL_WRONG),
        ([checking(PRICE, transformations=[DOUBLE])], "n/a", "4", remember.NO_PLACE),
        ([checking({**PRICE, "rules": [{"name": "unique"}]})], "1.5", "2", remember.NOT_THE_VALUE),
        (
            [checking({**PRICE, "rules": [{"name": "expression", "expression": "sku == 'A' or price > 2"}]})],
            "1.5",
            "3",
            remember.NOT_THE_VALUE,
        ),
    ],
)
def test_what_cannot_be_remembered_says_why_and_saves_nothing(review, steps, supplied, value, reason):
    manager = review(steps, ["A;1.5", f"B;{supplied}"])
    assert manager.preview(3, value)["cannot_remember"] == reason
    assert "error" in fix_and_remember(manager, 3, value)
    assert not manager.job.corrections.exists()
    assert [step.as_json() for step in manager.job.project.steps.all()] == steps


def test_an_edit_of_the_project_is_not_overwritten(review):
    manager = review([checking(PRICE)], ["B;n/a"])
    preview = manager.preview(2, "1")
    assert "not been checked" in manager.fix(2, "2", remember_from=preview["id"])["error"]
    manager.job.project.steps.update(params={"fields": [{**PRICE, "transformations": [DOUBLE]}]})
    assert "just been changed" in manager.fix(2, "1", remember_from=preview["id"])["error"]
    assert manager.preview(2, "1")["cannot_remember"] == remember.STEPS_CHANGED


def test_a_member_may_not_change_the_project(review):
    member = review([checking(PRICE)], ["B;n/a"], role="member")
    preview = member.preview(2, "1")
    assert member.post("fix", **member.cell(2), value="1", remember_from=preview["id"]).status_code == 403
    assert not member.job.corrections.exists()
