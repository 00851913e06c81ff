"""An older page never silently undoes what was saved since it was opened."""

import random

import pytest

from imports.configuration.history.merging import Overlap, merged
from imports.projects.models import Project
from tests.admin.lists import add_list
from tests.admin.pages import OpenPage
from tests.admin.test_history import CLEANING, EXTRACTION, MAPPING, revisions, row, steps, url  # noqa: F401

WIDER = {**MAPPING, "keep_unmapped": True}


@pytest.fixture
def open_page(client_as):
    client = client_as("manager")
    return lambda edited: OpenPage(client, url(edited, "change", edited.pk))


def test_an_older_page_shows_both_sides_and_saves_only_on_a_decision(open_page, row):  # noqa: F811
    mine, theirs = open_page(row), open_page(row)
    assert theirs.send(name="Theirs").status_code == 302
    versions = revisions(row).count()
    conflict = mine.refused(name="Mine").refused()
    assert "<ins>“Theirs”</ins>" in conflict.text and "<ins>“Mine”</ins>" in conflict.text
    assert (conflict.fields["name"], list(conflict.choices)) == (["Mine"], ["mine"])
    assert (type(row).objects.get().name, revisions(row).count()) == ("Theirs", versions)

    open_page(row).send(name="A third")
    conflict = conflict.refused(_keep=conflict.choices["mine"])  # that was decided against another version
    assert conflict.send(_keep=conflict.choices["mine"]).url == mine.address
    assert type(row).objects.get().name == "Mine"


def test_changes_to_different_steps_can_both_be_kept(open_page, make_project):
    project = make_project(MAPPING, CLEANING)
    mine = open_page(project).add_step(EXTRACTION)
    open_page(project).set_step(0, WIDER).send()
    conflict = mine.refused()
    assert steps(project) == [WIDER, CLEANING]
    conflict.send(_keep=conflict.choices["both"])
    assert steps(project) == [WIDER, CLEANING, EXTRACTION]


@pytest.mark.parametrize(("choice", "expected"), [("mine", [WIDER, CLEANING]), ("both", [WIDER, EXTRACTION])])
def test_a_page_whose_steps_were_deleted_and_added_replaces_no_wrong_one(open_page, make_project, choice, expected):
    project = make_project(MAPPING, CLEANING)
    mine = open_page(project).set_step(0, WIDER)
    open_page(project).add_step(EXTRACTION).send(**{"steps-1-DELETE": "on"})
    conflict = mine.refused()
    assert "errornote" not in conflict.text
    conflict.send(_keep=conflict.choices[choice])
    assert steps(project) == expected


def test_a_page_that_was_open_during_a_restore_can_be_saved(open_page, make_project):
    project = make_project(MAPPING, CLEANING, EXTRACTION)
    page, shown = open_page(project), revisions(project).first()
    project.steps.last().delete()
    page.client.post(url(Project, "revert", shown.pk))
    assert page.set_step(0, WIDER).send(**{"steps-1-DELETE": "on"}).status_code == 302
    assert steps(project) == [WIDER, EXTRACTION]


def test_a_list_from_before_lists_had_steps_can_keep_both_changes(open_page, organization):
    master_list = add_list(organization)
    earlier = revisions(master_list).get()
    del earlier.content["steps"]
    earlier.save()
    master_list.save()
    assert revisions(master_list).count() == 1
    mine = open_page(master_list).add_step(CLEANING)
    open_page(master_list).send(hold_percent=7)
    conflict = mine.refused()
    conflict.send(_keep=conflict.choices["both"])
    master_list.refresh_from_db()
    assert (master_list.hold_percent, steps(master_list)) == (7, [CLEANING])


def test_what_was_typed_outlasts_a_deletion(open_page, make_project, client_as, other_organization):
    project = make_project(MAPPING)
    page, version = open_page(project).add_step(CLEANING), revisions(project).first()
    project.delete()
    assert client_as("manager", other_organization).post(page.address, page.fields).url == "/admin/"
    page = page.refused()
    page.client.post(url(Project, "revert", version.pk))
    page.send()
    assert steps(Project.objects.get()) == [MAPPING, CLEANING]


def test_a_page_with_errors_stays_as_old_as_it_was(open_page, make_project):
    project = make_project(MAPPING)
    mine = open_page(project)
    open_page(project).set_step(0, WIDER).send()
    assert mine.refused(name="").refused(name="Mine").choices


@pytest.mark.parametrize(
    ("theirs", "mine"),
    [
        ([MAPPING], [MAPPING, {**CLEANING, "fields": []}]),  # deleted and edited
        ([MAPPING, CLEANING, EXTRACTION], [MAPPING, CLEANING, WIDER]),  # nobody said which runs first
        ([EXTRACTION, MAPPING, CLEANING], [MAPPING, CLEANING, EXTRACTION]),  # it would run twice
        ([{**MAPPING, "type": "extraction"}, CLEANING], [WIDER, CLEANING]),
    ],
)
def test_changes_to_the_same_thing_are_not_joined(theirs, mine):
    with pytest.raises(Overlap):
        merged([MAPPING, CLEANING], theirs, mine)


def test_joining_loses_no_edit_and_no_deletion():
    chance = random.Random(1)
    for _ in range(300):
        opened = [{"name": name, "theirs": 0, "mine": 0} for name in "abcdef"]
        owners = {entry["name"]: chance.choice(["theirs", "mine", "both", "drop", ""]) for entry in opened}
        sides = [
            [
                entry | {who: int(owners[entry["name"]] in (who, "both")) for who in authors}
                for entry in opened
                if "mine" not in authors or owners[entry["name"]] != "drop"
            ]
            for authors in (["theirs"], ["mine"], ["theirs", "mine"])
        ]
        assert merged(opened, sides[0], sides[1]) == sides[2]
