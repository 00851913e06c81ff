"""The queue of unknown values: one choice mends every waiting row, and is kept."""

import pytest
from django.urls import reverse

from imports.configuration.steps import replace_steps
from imports.jobs.intake import submit
from imports.jobs.models import Job
from imports.masterdata.choices import Choice
from imports.projects.dry_runs import ProjectDryRun
from imports.suppliers import publishing
from imports.suppliers.freshness import out_of_date
from imports.suppliers.models import Supplier
from imports.suppliers.recomputing import recompute
from tests.admin import lists
from tests.admin.dictionaries import KEPT, QUEUE, add_custom, choose, entries, run_queued
from tests.admin.reviewing import Reviewer
from tests.admin.suppliers import add_layout, add_supplier, deliver, live
from tests.worker import run_here

COLOURS = "value,synonyms\nwhite,weiß|blanc\nred,rot\ngrey,grau\n"
SOURCE = {"list": "colours", "column": "value", "synonyms": ["synonyms"]}
COLOUR = {"name": "colour", "type": "select", "options_from": SOURCE, "multiple": True}
STEP = {"type": "normalization", "fields": [COLOUR, {"name": "price", "type": "number"}]}


def file(**colours):
    return "sku,title,colour,price\n" + "".join(f"{sku},Lamp {sku},{own},10\n" for sku, own in colours.items())


@pytest.fixture
def colours(organization):
    return add_custom(organization, "colours", COLOURS)


@pytest.fixture
def volta(organization, colours):
    add_layout(organization, steps=[STEP])
    return add_supplier(organization)


@pytest.fixture
def ohm(volta):
    return add_supplier(volta.organization, "Ohm")


@pytest.fixture
def manager(client_as):
    return client_as("manager")


def test_values_are_counted_across_jobs_and_one_choice_mends_them_all(manager, volta, ohm):
    first = deliver(volta, file(A="rot", B="taupe", C="reinweiß", D="REINWEISS", E="rot;taupe", F="07"))
    deliver(ohm, file(G="Reinweiß", H="reinweiß", J="07"))
    assert [(each.value, each.rows, each.suggestion) for each in entries(manager)] == [
        ("reinweiß", 4, "white"), ("taupe", 2, None), ("07", 1, None), ("07", 1, None),
    ]  # fmt: skip
    assert entries(manager, f"job={first.pk}")[1].examples == ["B · Lamp B", "E · Lamp E"]
    for page in (first.get_absolute_url(), "/admin/", volta.get_absolute_url()):
        assert "nknown values" in manager.get(page).text

    jobs = choose(manager, {"reinweiß": "option:white", "taupe": "new:Taupe", "07": "empty"}, f"supplier={volta.pk}")
    assert [(job.status, job.retry_of) for job in jobs] == [("done", first)]
    assert live(volta, "colour") == {"A": "red", "B": "Taupe", "C": "white", "D": "white", "E": "red|Taupe", "F": ""}
    assert [(each.value, each.rows) for each in entries(manager)] == [("Reinweiß", 2), ("07", 1)]

    choose(manager, {"Reinweiß": "option:white", "07": "option:grey"})  # its first delivery was held, as it was empty
    assert live(ohm, "colour") == {"G": "white", "H": "white", "J": "grey"}
    assert deliver(ohm, file(G="taupe", H="reinweiß", J="07")).status == "done"
    assert not Job.objects.filter(status="review").exists() and not out_of_date(Supplier.objects.all())


def test_a_choice_for_all_reaches_other_waiting_jobs_and_outlasts_the_list(manager, colours, volta, ohm):
    job, _ = (deliver(each, file(A="rot", B="taupe")) for each in (volta, ohm))
    assert len(choose(manager, {"taupe": "option:grey"}, f"job={job.pk}", for_all=True)) == 2
    assert live(volta, "colour") == live(ohm, "colour") == {"A": "red", "B": "grey"}
    lists.deliver(colours, COLOURS + "blue,\n")
    assert deliver(ohm, file(A="blue", B="Taupe")).status == "done"

    lists.deliver(colours, COLOURS.replace("grey", "gray"))
    deliver(ohm, file(A="rot", B="taupe"))
    assert "No longer in the list" in manager.get(reverse(KEPT)).text
    choose(manager, {"taupe": "option:gray"}, for_all=True)
    assert (live(ohm, "colour")["B"], Choice.objects.get().option) == ("gray", "gray")


def test_a_changed_or_removed_choice_makes_the_articles_out_of_date(manager, volta, ohm):
    deliver(ohm, file(A="rot"))
    deliver(volta, file(A="rot", B="taupe"))
    (job,) = choose(manager, {"taupe": "option:grey"})
    assert deliver(volta, file(A="rot", B="taupe"), channel="sftp", run=False) == job
    explained = Reviewer(manager, job).ask("explain", "?column=2", row=1)["html"]
    assert "A choice for “taupe”" in explained and "For Volta" in explained
    assert "“taupe” means “grey”" in manager.get(reverse("admin:catalogue_article", args=[volta.pk]) + "?key=B").text

    form = {f"pick-{Choice.objects.get().pk}": "option:red"}
    assert "1 supplier are out of date" in manager.post(reverse(KEPT), form, follow=True).text
    assert "A colleague has changed" in manager.post(reverse(KEPT), form, follow=True).text
    run_here(recompute(volta, manager.user))
    assert live(volta, "colour")["B"] == "red" and not out_of_date(Supplier.objects.all())

    manager.post(reverse(KEPT), {"remove": Choice.objects.get().pk})
    assert run_here(recompute(volta, manager.user)).rows_rejected == 1
    assert [job.status for job in choose(manager, {"taupe": "option:white"})] == ["done"]
    assert live(volta, "colour")["B"] == "white"


def test_corrections_come_along(manager, volta):
    job = deliver(volta, file(A="rot", B="taupe") + "C,Lamp,rot,ten\n")
    reviewer = Reviewer(manager, job)
    reviewer.fix(4, "12")
    assert "under Unknown values" in reviewer.preview(3, "rot")["cannot_remember"]
    (again,) = choose(manager, {"taupe": "option:grey"})
    assert (again.status, again.corrections.count()) == ("done", 1)
    assert live(volta) == {"A": "10", "B": "10", "C": "12"}


def test_confirmed_categories_come_along_though_no_row_was_live(manager, organization, colours):
    classifying = {"type": "classification", "name": "kind", "from": ["title"]}
    add_layout(organization, steps=[classifying, STEP])
    job = deliver(volta := add_supplier(organization), file(A="taupe"))
    manager.post(reverse("admin:jobs_job_confirm", args=[job.pk]), {"row": 0, "category": "lamps"})
    assert [each.status for each in run_queued()] == ["done"]
    (again,) = choose(manager, {"taupe": "option:grey"})
    assert (live(volta, "kind"), live(volta, "colour")) == ({"A": "lamps"}, {"A": "grey"})
    assert again.corrections.get().assignments.count() == 1


def test_later_updates_keep_their_values(manager, volta):
    deliver(volta, file(A="rot", B="taupe", C="ecru"))
    Supplier.objects.update(mode="upsert")
    deliver(volta, "sku,price\nA,10.5\n")
    Supplier.objects.update(mode="replace")
    choose(manager, {"taupe": "option:grey"})
    choose(manager, {"ecru": "option:white"})
    assert live(volta) == {"A": "10.5", "B": "10", "C": "10"}


def test_updates_keep_their_order_whichever_is_decided_first(manager, volta):
    deliver(volta, file(A="rot", B="rot"))
    Supplier.objects.update(mode="upsert")
    deliver(volta, "sku,colour\nA,taupe\nB,rot\n")
    deliver(volta, "sku,colour\nA,ecru\nB,grau\n")
    choose(manager, {"taupe": "option:grey"})
    assert live(volta, "colour") == {"A": "grey", "B": "grey"}
    choose(manager, {"ecru": "option:white"})
    assert live(volta, "colour") == {"A": "white", "B": "grey"}


@pytest.mark.parametrize("since", ["rollback", "held"])
def test_nothing_later_is_undone(manager, volta, since):
    deliver(volta, file(A="rot", B="rot", C="rot"))
    first = volta.live
    deliver(volta, file(A="grau", B="taupe", C="rot"))
    if since == "rollback":
        publishing.restore(first, manager.user)
    else:
        assert deliver(volta, file(A="rot")).is_held
    assert choose(manager, {"taupe": "option:grey"}) == []
    assert "was not run again" in manager.said and Choice.objects.count() == 1


def test_a_mode_that_has_changed_since_does_not_turn_an_update_into_a_whole_delivery(manager, volta):
    deliver(volta, file(**dict.fromkeys("ABCDEFGHJK", "rot")))
    Supplier.objects.update(mode="upsert")
    deliver(volta, file(A="taupe", **dict.fromkeys("BCDEFGHJ", "rot")))
    Supplier.objects.update(mode="replace")
    choose(manager, {"taupe": "option:grey"})
    assert (live(volta, "colour")["A"], len(live(volta))) == ("grey", 10)


def test_choices_hold_beside_a_held_price(manager, volta):
    deliver(volta, file(A="rot", B="taupe"))
    choose(manager, {"taupe": "option:grey"})
    assert deliver(volta, file(A="rot", B="taupe").replace("taupe,10", "taupe,99")).changes_waiting == 1
    Supplier.objects.update(mode="upsert")
    deliver(volta, "sku,title\nB,Renamed\n")
    assert (live(volta, "title")["B"], live(volta)["B"]) == ("Renamed", "10")


def test_projects_dry_runs_and_lists(manager, organization, colours, make_project, make_job):
    job = make_job(project := make_project(STEP), file(A="taupe", B="ecru").encode())
    trial = run_here(submit(ProjectDryRun(project=project.pk), job.uploads, organization))
    assert "Choose options" in manager.get(reverse("admin:jobs_job_dry_run_result", args=[trial.pk])).text
    (again,) = choose(manager, {"taupe": "option:grey"}, f"job={trial.pk}")
    assert (again.rows_output, Choice.objects.get().project) == (1, project) and trial.request.is_stale(trial)

    paints = add_custom(organization, "paints", file(A="rot"))
    replace_steps(paints, [STEP])
    for rows in (file(A="rot", B="old"), file(A="rot", B="taupe")):
        lists.deliver(paints, rows)
    assert [each.value for each in entries(manager)] == ["ecru", "taupe"]
    choose(manager, {"taupe": "option:white"})
    assert [row[2] for row in lists.live_rows(paints)] == ["red", "white"]


def test_values_that_the_list_has_learnt_since_are_offered_to_run_again(manager, colours, volta):
    deliver(volta, file(A="rot", B="taupe"))
    lists.deliver(colours, COLOURS + "taupe,\n")
    assert entries(manager) == [] and "known by now" in manager.get(reverse(QUEUE)).text
    manager.post(reverse(QUEUE), {"again": ""})
    assert [job.status for job in run_queued()] == ["done"]


def test_only_a_manager_chooses_and_only_what_is_valid_and_still_open(client_as, manager, volta):
    deliver(volta, file(A="rot", B="taupe"))
    name = f"pick-{entries(member := client_as('member'))[0].key}"
    assert member.post(reverse(QUEUE), {name: "option:red"}).status_code == 403
    for pick, said in {"option:pink": "is not an option", "new:a|b": "cannot hold", "new:Rot": "another name"}.items():
        assert choose(manager, {"taupe": pick}) == [] and said in manager.said
    choose(manager, {"taupe": "option:grey"})
    assert "may have been first" in manager.post(reverse(QUEUE), {name: "option:red"}, follow=True).text
    assert Choice.objects.get().option == "grey"
