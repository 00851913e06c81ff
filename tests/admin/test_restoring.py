"""What comes back from the history has its links, and a deletion says beforehand what it cuts."""

import pytest
from django.db.models.signals import post_init

from imports.files.models import InputFormat, OutputFormat
from imports.jobs.models import Job
from imports.projects.models import Project
from tests.admin.lists import add_list
from tests.admin.test_history import CLEANING, MAPPING, revisions, save_project, steps, url


def excepting(name):
    return {
        "type": "mapping",
        "fields": [{"name": "sku", "from": "Ref", "exceptions": [{"format": name, "from": "Nr"}]}],
    }


def rename(row, name):
    row.name = name
    row.save()


def delete_and_bring_back(client, row):
    client.post(url(row, "delete", row.pk), {"post": "yes"})
    assert not type(row).objects.filter(pk=row.pk).exists()
    client.post(url(row, "revert", revisions(row).last().pk))


@pytest.fixture
def manager(client_as):
    return client_as("manager")


@pytest.fixture
def add_format(organization):
    return lambda model, name, **params: model.objects.create(
        organization=organization, name=name, file_type="csv", params=params
    )


@pytest.mark.parametrize("kept", [MAPPING, CLEANING], ids=["another", "its twin"])
def test_a_step_that_is_back_is_not_put_back_again(manager, make_project, kept):
    project, edited = make_project(kept, CLEANING), {**CLEANING, "fields": [{"name": "ean"}]}
    put_back = url(Project, "revert", revisions(project).first().pk)
    save_project(manager, project, kept, None)
    manager.post(put_back, {"step": 1})
    assert "already been put back" in manager.post(put_back, {"step": 1}, follow=True).text
    assert steps(project) == [kept, CLEANING]
    save_project(manager, project, kept, edited)
    assert "Put this step back" not in manager.post(put_back, {"step": 1}, follow=True).text
    assert steps(project) == [kept, edited]


def test_restoring_follows_formats_that_were_renamed(manager, make_project, add_format):
    project, shop, acme = make_project(), add_format(OutputFormat, "shop"), add_format(InputFormat, "Acme")
    project.steps.create(type="mapping", params={"fields": excepting("ACME")["fields"]})
    project.output_formats.add(shop)
    versions = [revisions(project).first()]
    for number in "12":
        rename(shop, f"shop{number}")
        rename(acme, f"Acme {number}")
        versions.append(revisions(project).first())
    add_format(OutputFormat, "shop")  # has only taken over the name
    for version in versions:
        project.output_formats.clear()
        manager.post(url(Project, "revert", version.pk))
        assert (list(project.output_formats.all()), steps(project)) == ([shop], [excepting("Acme 2")])


def test_an_output_format_comes_back_to_its_projects(manager, make_project, add_format):
    project, other, shop = make_project(), make_project(name="Other"), add_format(OutputFormat, "shop")
    project.output_formats.add(shop)
    delete_and_bring_back(manager, shop)
    assert (list(project.output_formats.all()), other.output_formats.count()) == ([shop], 0)
    assert revisions(project).first().content["output_formats"] == ["shop"]


def test_a_project_comes_back_with_its_own_jobs(manager, make_project, make_job):
    project, other = make_project(), make_project(name="Other")
    job, _ = make_job(project, run=False), make_job(other, run=False)
    other.delete()
    delete_and_bring_back(manager, project)
    assert list(project.jobs.all()) == [job]


def test_deleting_says_what_uses_it(manager, organization, make_project, make_job, add_format):
    add_format(InputFormat, "Misfit", columns=[{"name": "lacking"}])
    acme, shop = add_format(InputFormat, "Müller (A+B)"), add_format(OutputFormat, "shop")
    make_project(excepting(acme.name), name="With <exception>")
    project = make_project(name="Plain")
    project.output_formats.add(shop)
    assert make_job(project, name="read.csv").report["format"] == acme.name
    fed = add_list(organization, config={"file_name_patterns": ["erp-*.csv"]})
    for row, named in [
        (acme, ["With &lt;exception&gt;", "read.csv"]),
        (shop, ["Plain"]),
        (project, ["read.csv"]),
        (fed, ["erp-*.csv"]),
    ]:
        selected = {"action": "delete_selected", "_selected_action": row.pk}
        for page in (manager.get(url(row, "delete", row.pk)), manager.post(url(row, "changelist"), selected)):
            assert all(name in page.text.partition("is in use")[2] for name in named), named
    assert "is in use" not in manager.get(url(InputFormat, "delete", InputFormat.objects.get(name="Misfit").pk)).text


def test_the_page_counts_many_jobs_without_loading_them(manager, make_project):
    project, loaded = make_project(), []
    Job.objects.bulk_create(Job(organization=project.organization, project=project, name="a") for _ in range(1200))

    def note(instance, **kwargs):
        loaded.append(instance)

    post_init.connect(note, Job)
    page = manager.get(url(Project, "delete", project.pk))
    post_init.disconnect(note, Job)
    assert ("and 1,190 more" in page.text, len(loaded)) == (True, 10)
