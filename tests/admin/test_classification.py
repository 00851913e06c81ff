"""Categories are learnt from the catalogue, confirmed on their page, and remembered."""

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from imports.classification.classifiers import delete_unused_classifiers
from imports.classification.models import Assignment, StoredClassifier
from imports.classification.tutoring import JobTutor, classification_steps
from imports.configuration.steps import replace_steps
from imports.jobs import results
from imports.jobs.expiry import delete_job
from imports.jobs.intake import submit
from imports.jobs.models import Job
from imports.masterdata.models import MasterDataList
from imports.review.rejected import key_of
from imports.suppliers.dry_runs import SupplierDryRun
from imports.suppliers.freshness import out_of_date
from tests.admin import lists
from tests.admin.reviewing import Reviewer
from tests.admin.suppliers import add_layout, add_supplier, deliver, live
from tests.engine.batches import in_slices_of
from tests.engine.titles import as_csv, titles
from tests.worker import run_here
from transformations.classification.classifier import Classifier

STEP = {"type": "classification", "name": "category", "from": ["title"]}
PLACING = STEP | {"precision": 0.95}
NEW = "sku,title\nN1,Zeta thin cable\nN2,Zeta thick wire\nN3,Zeta warm lamp\nN4,Qqq xxy\n"


class Person:
    def __init__(self, client, job):
        self.client, self.job, self.url = client, job, reverse("admin:jobs_job_categories", args=[job.pk])

    def page(self, **query):
        return self.client.get(self.url, query).context

    def groups(self, **query):
        return {group.category: group.count for group, _ in self.page(**query)["groups"]}

    def confirm(self, category, **fields):
        self.job.refresh_from_db()
        fields = {"category": category, "result": key_of(self.job.results_folder), "shown": 99} | fields
        return self.client.post(f"{self.url}confirm/", fields).json()

    def review(self, action, **fields):
        return self.client.post(reverse(f"admin:jobs_job_{action}", args=[self.job.pk]), fields).json()

    def replayed(self):
        assert run_here(self.job.follow_ups.get(status="queued")).status == "done"
        self.job.refresh_from_db()
        return self.job


def supplier_with(organization, *steps, known=90):
    project = add_layout(organization, steps=steps, guards=[])
    if known:
        deliver(add_supplier(organization, "Known", project=project), as_csv(titles(known)))
    return add_supplier(organization, "Zeta", project=project)


def examples_of(job):
    return JobTutor(classification_steps(job)[0], {}, job).examples().texts.to_pylist()


@in_slices_of(3)
def test_what_is_confirmed_is_published_remembered_and_taught(organization, client_as):
    supplier = supplier_with(organization, STEP)
    person = Person(client_as("member"), job := deliver(supplier, NEW))
    assert (job.status, job.is_held, person.groups()) == ("review", False, {"cables": 2, "lamps": 1, "": 1})
    assert person.url in person.client.get(job.get_absolute_url()).text
    assert "lamp" in person.page(group="lamps")["rows"][0][0].nearest[0]
    assert "nearest" not in str(results.read_page(job, "rejected", 0, 9).rows)  # these may go to the supplier
    person.confirm("cables", group="cables")
    person.confirm("TOOLS", row=2)
    assert not job.follow_ups.exists()
    person.confirm("odd parts", row=3)
    expected = {"N1": "cables", "N2": "cables", "N3": "tools", "N4": "odd parts"}
    assert (person.replayed().status, live(supplier, "category")) == ("done", expected)

    job.article_versions.update(job=None)
    job.follow_ups.all().delete()
    delete_job(job)
    later = deliver(supplier, NEW.replace("warm lamp", "cold lamp") + "N5,Qqq xxy large\n")
    assert (later.rows_rejected, live(supplier, "category")) == (1, expected)
    assert Person(person.client, later).groups() == {"odd parts": 1}


def test_a_double_click_a_stale_page_and_a_colleague_change_nothing(organization, client_as):
    job = deliver(supplier_with(organization, STEP), NEW)
    person, colleague = Person(client_as("member"), job), Person(client_as("manager"), job)
    colleague.confirm("tools", row=0)
    assert "already decided" in person.confirm("cables", row=0)["error"]
    assert "changed meanwhile" in person.confirm("cables", group="cables", result="earlier")["error"]
    assert "changed meanwhile" in person.confirm("cables", group="cables", shown=0)["error"]
    assert ["message" in person.confirm("cables", group="cables") for _ in "12"] == [True, True]
    assert [(each.value, each.rows.as_list()) for each in job.corrections.all()] == [("tools", [0]), ("cables", [1])]
    assert client_as("viewer").post(f"{person.url}confirm/", {"row": 2, "category": "x"}).status_code == 403


def test_a_confirmation_counts_before_it_is_applied_and_not_once_it_is_undone(organization, client_as):
    supplier = supplier_with(organization, STEP)
    person = Person(client_as("member"), job := deliver(supplier, NEW))
    person.confirm("cables", row=0), person.confirm("tools", row=1)
    person.review("undo", correction=job.corrections.last().pk)
    deliver(supplier, NEW + "\n")
    assert live(supplier, "category") == {"N1": "cables"}
    assert "not open" in person.confirm("lamps", row=2)["error"]


def test_placements_never_flip_nor_teach_and_training_happens_once(organization, client_as, monkeypatch):
    supplier = supplier_with(organization, PLACING)
    first = deliver(supplier, NEW)
    placed = {"N1": "cables", "N2": "cables", "N3": "lamps"}
    assert live(supplier, "category") == placed
    assert not [text for text in examples_of(first) if "Zeta" in text]
    with monkeypatch.context() as patch:
        patch.setattr(Classifier, "trained", None)
        assert deliver(add_supplier(organization, "Third", project=supplier.project), NEW).rows_output == 3

    swapped = [(title, {"cables": "lamps", "lamps": "cables"}.get(kind, kind)) for title, kind in titles(90)]
    deliver(supplier.project.suppliers.get(name="Known"), as_csv(swapped))
    person = Person(client_as("member"), first)
    person.confirm("tools", row=3)
    assert (person.replayed().status, live(supplier, "category")) == ("done", placed | {"N4": "tools"})
    later = deliver(supplier, NEW.replace("thin", "slim") + "N5,Zeta round cable\n")
    assert live(supplier, "category") == placed | {"N4": "tools", "N5": "lamps"}
    assert StoredClassifier.objects.count() == 2

    person = Person(person.client, later)
    assert person.groups(filled=1) == {"cables": 2, "lamps": 2, "tools": 1}
    assert "held-out articles, and 100.0%" in person.client.get(person.url).text
    person.confirm("cables", row=4, filled=1), person.review("apply"), person.replayed()
    deliver(supplier, NEW + "N5,Zeta round cable\n")
    assert live(supplier, "category")["N5"] == "cables"


def test_a_job_is_explained_even_after_its_classifier_has_gone(organization, client_as):
    job = deliver(supplier_with(organization, PLACING), NEW)
    reviewer, stored = Reviewer(client_as("member"), job), StoredClassifier.objects.get()
    assert "confidence of 9" in reviewer.ask("explain", "?column=2", row=0)["html"]
    StoredClassifier.objects.update(used_at="2001-01-01T00:00Z")
    for is_needed in (True, False):
        delete_unused_classifiers(organization.pk)
        assert default_storage.exists(stored.file_name) == is_needed
        Job.objects.update(is_settled=True)
    assert "given before" in reviewer.ask("explain", "?column=2", row=1)["html"]


def test_learning_starts_from_nothing_whatever_another_organization_knows(organization, other_organization, client_as):
    supplier_with(other_organization, STEP)
    supplier, rows = supplier_with(organization, STEP, known=0), as_csv(titles(30), with_categories=False)
    person = Person(client_as("member"), job := deliver(supplier, rows))
    assert (job.report["causes"][0]["cause"].key, person.groups()) == ("awaits_category.few_examples", {"": 30})
    for word, category in (("cable", "cables"), ("wire", "cables"), ("lamp", "lamps"), ("bulb", "lamps")):
        person.confirm(category, q=word)
    later = Person(person.client, deliver(supplier, rows + "B,Zeta bright bulb,\n"))
    assert later.groups(q="zeta") == {"lamps": 1}


def test_a_fix_in_the_review_is_a_confirmation_too(organization, client_as):
    supplier = supplier_with(organization, STEP, known=0)
    person = Person(client := client_as("member"), job := deliver(supplier, NEW))
    Reviewer(client, job).fix(2, "cables")
    person.review("apply"), person.replayed()
    assert (deliver(supplier, NEW + "\n").rows_output, live(supplier, "category")) == (1, {"N1": "cables"})


def test_a_stock_file_keeps_the_categories(organization, client_as):
    supplier = supplier_with(organization, PLACING)
    person = Person(client_as("member"), deliver(supplier, NEW))
    person.confirm("tools", row=3), person.replayed()
    before, supplier.mode = live(supplier, "category"), "upsert"
    supplier.save()
    assert deliver(supplier, "sku,stock\nN4,1\nN3,2\n").status == "done"
    assert (live(supplier, "category"), live(supplier, "stock")["N4"]) == (before, "1")


def test_a_dry_run_places_rows_and_remembers_none(organization):
    supplier = supplier_with(organization, PLACING)
    uploads = deliver(supplier, NEW, run=False).uploads
    dry_run = run_here(submit(SupplierDryRun(supplier=supplier.pk, project=None, steps=[]), uploads, organization))
    assert (dry_run.rows_output, Assignment.objects.count()) == (3, 0)


def add_list(organization, name, key, *columns):
    config = {"columns": {column: column for column in (key, *columns)}}
    return MasterDataList.objects.create(
        organization=organization, name=name, list_type="custom", key=[key], config=config
    )


def test_examples_come_from_a_list_that_may_be_empty_and_choices_from_the_tree(organization, client_as):
    known, tree = (
        add_list(organization, "Known", "sku", "title", "category"),
        add_list(organization, "Tree", "code", "parent", "label"),
    )
    lists.deliver(tree, "code,parent,label\ncables,,Cables and wires\nlamps,,Light\ntools,,Hand tools\n")
    checked = {"type": "normalization", "fields": [{"name": "category", "type": "category", "tree": "Tree"}]}
    supplier = supplier_with(
        organization, STEP | {"examples": {"list": "Known", "column": "category"}}, checked, known=0
    )
    person = Person(client_as("member"), deliver(supplier, NEW))
    assert (person.groups(), out_of_date([supplier])) == ({"": 4}, {})
    assert "does not name one category" in person.confirm("boats", row=3)["error"]
    assert "Hand tools" in person.confirm("hand tools", row=3)["message"]
    lists.deliver(known, as_csv(titles(60)))
    assert Person(person.client, deliver(supplier, NEW)).groups() == {"cables": 2, "lamps": 1}
    assert live(supplier, "category") == {"N4": "tools"}


@pytest.mark.parametrize("owner", ["project", "list"])
def test_projects_and_lists_learn_from_the_catalogue_and_remember(
    owner, organization, make_project, make_job, client_as
):
    supplier_with(organization, STEP)
    target = make_project() if owner == "project" else add_list(organization, "Range", "sku", "title")
    replace_steps(target, [PLACING])

    def run(text):
        return make_job(target, text.encode()) if owner == "project" else lists.deliver(target, text)

    person = Person(client_as("member"), run(NEW))
    person.confirm("tools", row=3)
    for job in (person.replayed(), run(NEW + "\n")):
        page = results.read_page(job, "output", 0, 9)
        categories = [row[page.columns.index("category")] for row in page.rows]
        assert (job.status, categories) == ("done", ["cables", "cables", "lamps", "tools"])


def test_a_lists_first_import_is_published_once_all_its_rows_are_confirmed(organization, client_as):
    replace_steps(own := add_list(organization, "Range", "sku", "title"), [STEP])
    person = Person(client_as("member"), lists.deliver(own, NEW))
    person.confirm("things", group="")
    assert (person.replayed().status, MasterDataList.objects.get().live.records) == ("done", 4)
