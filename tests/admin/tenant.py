"""An organization with one of everything, and for each page that takes a form, a form that it accepts."""

import json

import asyncssh
import numpy as np
from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import Client

from imports.accounts.models import ApiToken, Organization, User
from imports.accounts.tokens import issue
from imports.api.models import IdempotencyKey
from imports.catalogue.models import Catalogue
from imports.classification.models import StoredClassifier
from imports.configuration.history.recording import changes_by
from imports.configuration.models import Revision
from imports.deliveries.links import tokens as links
from imports.deliveries.sftp.models import Delivery, Fate, ImportRequest, Key, State
from imports.destinations.models import Destination
from imports.dictionaries.models import Dictionary
from imports.dictionaries.set_up.proposals import ListProposal
from imports.files.models import InputFormat, OutputFormat
from imports.jobs.intake import submit
from imports.jobs.models import Job, Worker
from imports.jobs.waking import QUEUES
from imports.masterdata.dry_runs import ListDryRun
from imports.masterdata.models import MasterDataList, VersionUse
from imports.notifications.models import Notice, Outbox
from imports.notifications.writing import write
from imports.picture_links.models import Checker, Link, LinkCheck
from imports.pictures.models import Picture, stored_name
from imports.projects.dry_runs import ProjectDryRun
from imports.projects.layouts.proposals import LayoutProposal
from imports.projects.models import Project
from imports.projects.runs import ProjectRun
from imports.projects.wizard.proposals import Proposal, previewed_format
from imports.review.rejected import cause_key, key_of
from imports.suppliers.decisions import decline
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.models import Appointment, Supplier
from imports.suppliers.onboarding.proposals import MappingProposal
from imports.suppliers.waiting import waiting_changes
from imports.webhooks.models import Webhook
from tests.admin import dictionaries, incoming, suppliers
from tests.admin.lists import import_into
from tests.admin.reviewing import Reviewer
from tests.engine.helpers import workbook
from tests.worker import run_here
from transformations.catalogue.waiting import HeldChanges
from transformations.messages.message import verbatim
from transformations.ready_made import ready_made_formats

NUMBERS = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}
PASSWORD = "plum-orchard-42"
AUTOCOMPLETED_FIELDS = [
    ("jobs", "job", "organization"),
    ("jobs", "job", "project"),
    ("jobs", "job", "master_list"),
    ("jobs", "job", "retry_of"),
    ("jobs", "job", "created_by"),
    ("jobs", "project", "output_formats"),
    ("sftp", "outcome", "delivery"),
]
PUBLIC_KEY = asyncssh.generate_private_key("ssh-ed25519").export_public_key().decode()
READY_MADE = next(iter(ready_made_formats()))


def signed_in(user):
    client = Client()
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return client


def without_formulas(book):
    """openpyxl takes text that starts with "=" for one."""
    for cell in (cell for sheet in book for row in sheet for cell in row):
        cell.data_type = "s"


class Tenant:
    """`text` is in every name. `cell`, which is `text` unless given, is in its files' names, headers and cells."""

    def __init__(self, slug, text=None, cell=None):
        self.slug, self.text, self.cell = slug, text or slug, cell or text or slug
        self.organization = Organization.objects.create(name=self.text)
        self.owned = {"organization": self.organization}
        self.user = self.add_user("admin", "owner")
        self.token = ApiToken(**self.owned, user=self.user, name=self.text)
        issue(self.token)
        with changes_by(self.user, "Test"):
            self._configure()
        LogEntry.objects.log_actions(self.user.pk, [self.project], ADDITION)
        self._run_jobs()
        self._review()
        self.job.events.first().reactions.create(subscriber=self.slug)
        IdempotencyKey.objects.create(**self.owned, user=self.user, key=self.slug, job=self.job)
        self._deliver_by_sftp()
        self._supply()
        self._fill_catalogue()
        self._keep_picture()
        self._notify()
        self._classify()
        self._set_up()
        self.incoming = incoming.add_rows(self)
        self._send()
        self._choose()

    def add_user(self, role, name=None):
        user = User.objects.create_user(f"{self.slug}-{name or role}", password=PASSWORD)
        user.memberships.create(**self.owned, role=role)
        return user

    def _configure(self):
        named = {**self.owned, "name": self.text}
        unfit = {"columns": [{"name": f"no {self.text}"}]}
        self.input_format = InputFormat.objects.create(**named, file_type="csv", params=unfit)
        self.output_format = OutputFormat.objects.create(**self.owned, name=self.slug)
        self.project = Project.objects.create(**named)
        self.project.output_formats.add(self.output_format)
        self.step = self.project.steps.create(type="normalization", params={"fields": NUMBERS["fields"]})
        config = {"columns": {"article_id1": "sku", "description": "price"}, "file_name_patterns": [self.text]}
        self.list = MasterDataList.objects.create(**named, list_type="articles", config=config)

    def _file(self, rows=3):
        lines = [["sku", "price", self.cell], *([f"{self.cell}{n}", self.cell if n else "1", "x"] for n in range(rows))]
        return [ContentFile(workbook(without_formulas, **{self.text[:31]: lines}), f"{self.cell}.xlsx")]

    def _run_jobs(self):
        for queue in QUEUES:  # so that the service is ready
            Worker.objects.get_or_create(name=queue, queue=queue, seen_at="2999-01-01T00:00Z")
        by, project = (self.organization, self.user), {"project": self.project.pk}
        self.job = run_here(submit(ProjectRun(**project), self._file(), *by))
        self.upload = self.job.uploads[0]
        files = [self.upload]
        self.failed = run_here(submit(ProjectRun(**project, input_format=self.input_format.pk), files, *by))
        self.queued = submit(ProjectRun(**project), files, *by)
        self.imported = run_here(import_into(self.list, files, self.user))
        self.list.refresh_from_db()
        run_here(import_into(self.list, self._file(4), self.user))
        self.held = run_here(import_into(self.list, self._file(1), self.user))
        self.list.refresh_from_db()
        self.list.steps.create(type="deduplicate")
        VersionUse.objects.create(job=self.job, version=self.list.live)
        self.list_dry_run = run_here(submit(ListDryRun(master_list=self.list.pk), files, *by))
        self.dry_run = run_here(submit(ProjectDryRun(**project), files, *by))
        self.suggestions = run_here(submit(ProjectDryRun(**project, suggest=True, steps=[]), files, *by))
        self.wizard = run_here(submit(Proposal(), files, *by))
        assert (self.job.status, self.failed.status, self.held.is_held) == ("review", "failed", True)

    def _review(self):
        reviewer = Reviewer(signed_in(self.user), self.job)
        self.faulty = reviewer.cell(3)
        self.preview = Job.objects.get(pk=reviewer.preview(3, "2")["id"])
        self.explanation = Job.objects.get(pk=reviewer.ask("explain", "?column=0", row=0)["id"])
        reviewer.fix(4, self.text)
        self.correction = self.job.corrections.get()

    def _deliver_by_sftp(self):
        self.key = Key.objects.create(**self.owned, name=self.text, public_key=self.text, fingerprint=self.slug)
        self.delivery = Delivery.objects.create(
            **self.owned, name=self.upload.name, key_name=self.text, state=State.FINISHED, upload=self.upload
        )
        decision = {"master_list": self.list, "result": Fate.REFUSED, "note": self.text, "job": self.imported}
        self.delivery.outcomes.create(**decision)
        self.import_request = ImportRequest.objects.create(**decision, created_by=self.user)

    def _supply(self):
        layout = Project.objects.create(**self.owned, name="Layout", key=["sku"], guards=[{"column": "price"}])
        self.supplier = Supplier.objects.create(**self.owned, name=self.text, project=layout, contact=self.text)
        self.supplier.steps.create(type="deduplicate")
        own = InputFormat.objects.create(**self.owned, name=f"{self.text} own", file_type="csv")
        delivery = SupplierDelivery(supplier=self.supplier.pk)
        for price in ("1", f"{self.cell}2"):
            rows = [["sku", "title", "price"], [f"{self.cell}0", self.cell, price], ["B", self.cell, price]]
            file = ContentFile(workbook(without_formulas, **{self.text[:31]: rows}), f"{self.cell}.xlsx")
            self.guarded = run_here(submit(delivery, [file], self.organization, self.user))
        decline(self.guarded, self.user, suppliers.decisions_for(self.guarded, "B"))
        self.held_change = HeldChanges(waiting_changes(self.guarded)).page(np.ones(1, bool), 0, 1)[0].token
        self.supplier.refresh_from_db()
        self.supplier.set_formats([own])
        key = {"name": self.text, "public_key": self.text, "fingerprint": f"{self.slug} supplier"}
        self.suppliers_key = self.supplier.sftp_keys.create(**self.owned, **key)
        sent = {"name": self.upload.name, "key_name": self.text, "state": State.FINISHED, "upload": self.upload}
        self.supplier.sftp_files.create(**self.owned, **sent, result=Fate.REFUSED, note=self.text)
        self.link, _ = links.issue(self.supplier, user=self.user)
        self.supplier.steps.create(type="deduplicate", position=1)  # so that its articles are out of date
        Appointment.objects.create(job=self.job)

    def _fill_catalogue(self):
        """Two suppliers offer the article A."""
        layout = suppliers.add_layout(self.organization, f"{self.text} layout")
        lines = [["sku", "price", "gtin", "title", "unit", self.cell], ["A", "1", "96385074", *[self.cell] * 3]]
        for number in (1, 2):
            self.seller = suppliers.add_supplier(self.organization, f"{self.text} {number}", project=layout)
            book = workbook(without_formulas, **{self.text[:31]: lines})
            suppliers.deliver(self.seller, book, name=f"{self.cell}.xlsx")
        self.catalogue = Catalogue.objects.get(pk=layout.pk)
        self.catalogue.lost_names.create(supplier=0, name=self.text, lost_at="2001-01-01T00:00Z")

    def _keep_picture(self):
        self.picture = Picture.objects.create(**self.owned, digest=f"{self.organization.pk:020}", is_stored=True)
        self.picture.names.create(name=self.text, delivery=0, supplier=self.seller)
        default_storage.save(stored_name(self.organization.pk, self.picture.digest), ContentFile(b"no picture"))

    def _notify(self):
        self.mail = write(self.organization.pk, self.slug, "", self.text, self.text, account=self.user)
        Notice.objects.create(**self.owned, key=self.slug, user=self.user, text=self.text)
        Outbox.objects.create(**self.owned), Checker.objects.create(**self.owned)
        link = Link.objects.create(**self.owned, url=self.cell, check_at=None, problem=self.text)
        LinkCheck.objects.create(job=self.job).links.add(link)

    def _classify(self):
        """Two rows wait for a category, and one is confirmed."""
        step = {"type": "classification", "name": "kind", "from": ["sku"]}
        project = suppliers.add_layout(self.organization, "Classified", [step], key=(), guards=[])
        self.classified = run_here(submit(ProjectRun(project=project.pk), [self.upload], self.organization, self.user))
        confirmation = {"row": 0, "category": self.text}
        signed_in(self.user).post(f"/admin/jobs/job/{self.classified.pk}/categories/confirm/", confirmation)
        StoredClassifier.objects.create(**self.owned, digest=self.slug)

    def _set_up(self):
        """A layout and a supplier that are halfway set up, and a delivery with a renamed column."""
        sample = ([self.upload], self.organization, self.user)
        self.layout_proposal = run_here(submit(LayoutProposal(name=f"{self.text} new"), *sample))
        setup = {"name": f"{self.text} new", "project": self.supplier.project_id}
        self.set_up = run_here(submit(Proposal(supplier_setup=setup), *sample))
        chosen = MappingProposal(format=previewed_format(self.set_up, self.set_up.pk))
        self.mapping = run_here(submit(chosen, *sample, subject=self.set_up))
        self.renamed = submit(SupplierDelivery(supplier=self.supplier.pk), *sample)
        question = {"column": "sku", "candidates": [{"name": self.cell, "samples": [self.cell]}]}
        renamed = {"format": None, "questions": [question], "unused": []}
        Job.objects.filter(pk=self.renamed.pk).update(status="failed", report={"renamed": renamed})

    def _choose(self):
        """A tree that is being set up, and one in use, with a kept choice, a former one and a waiting value."""
        asked = ListProposal(name=f"{self.text} options", holds="options")
        self.list_proposal = run_here(submit(asked, [self.upload], self.organization, self.user))
        self.tree = dictionaries.add_custom(
            self.organization, f"{self.slug} tree", [["code", "parent"], [self.cell, ""]]
        )
        field = {"name": "kind", "type": "category", "tree": self.tree.name}
        layout = suppliers.add_layout(self.organization, "Sorted", [{"type": "normalization", "fields": [field]}])
        self.sorter = suppliers.add_supplier(self.organization, f"{self.text} 3", project=layout)
        about = {"column": "code", "value": f"{self.cell} old", "option": self.cell, "supplier": self.sorter}
        self.tree.endedchoices.create(**about)
        self.choice = self.tree.choices.create(**about)
        rows = [["sku", "kind"], ["A", self.cell], [self.cell, f"{self.cell} new"]]
        self.unknown = suppliers.deliver(self.sorter, dictionaries.as_text(rows))
        self.sorted = Catalogue.objects.get(pk=layout.pk)

    def _send(self):
        """A destination that a job's output holds up, and a webhook with a failed call."""
        failing = {**self.owned, "name": self.text, "url": f"https://{self.slug}.example/", "error": self.text}
        self.destination = Destination.objects.create(**failing, project=self.project, content="jobs")
        self.destination.add_push(job=self.job, name=self.text)
        self.destination.note(verbatim(self.text), is_failure=True)
        self.webhook = Webhook.objects.create(**failing, events=["job.done"])
        body = json.dumps({"data": self.text})
        self.call = self.webhook.calls.create(event_number=1, type="job.done", body=body, error=self.text)

    def row_of(self, model):
        rows = [self.organization, self.user, self.user.memberships.get(**self.owned), self.token, self.input_format]
        rows += [self.output_format, self.project, self.job, self.list, self.key, self.delivery, self.supplier]
        rows += [Dictionary(pk=self.tree.pk), self.mail, self.destination, self.webhook]
        return {type(row): row for row in [*rows, *self.incoming, self.catalogue]}[model]

    def parameters(self, route, model):
        """The values for a route's parameters, each as one or more variants. An unknown parameter is a KeyError."""
        jobs = {
            "wizard": [self.wizard],
            "wizard_for_list": [self.list],
            "wizard_try": [self.wizard],
            "jobs_project_layout_fields": [self.layout_proposal],
            "suppliers_supplier_set_up_format": [self.set_up],
            "suppliers_supplier_set_up_columns": [self.mapping],
            "jobs_job_renamed": [self.renamed],
            "wizard_proposal": [self.wizard],
            "jobs_job_dry_run_result": [self.dry_run, self.suggestions],
            "jobs_job_dry_run_accept": [self.suggestions],
            "jobs_job_change": [self.renamed, self.job, self.failed, self.held, self.guarded],
            **{f"jobs_job_{name}": [self.guarded] for name in ("held_changes", "decide", "report")},
            **{f"jobs_job_{name}": [self.classified] for name in ("categories", "confirm")},
            "jobs_job_cancel": [self.queued],
            "job-cancel": [self.queued],
            "jobs_job_accept": [self.held],
            "job-accept": [self.held],
            **{f"catalogue_{name}": [self.sorted] for name in ("categories", "completeness")},
            "masterdata_masterdatalist_tree": [self.tree],
            "project-records": [self.catalogue],
            "project-export": [self.catalogue],
        }
        row = self.row_of(model) if model else self.job
        ids = [found.pk for found in jobs.get(route, [row])]
        revisions = Revision.objects.filter(**self.owned, kind=row._meta.model_name)
        return {
            **dict.fromkeys(["pk", "id", "object_id"], ids),
            "content_type_id": [ContentType.objects.get_for_model(row).pk],
            "supplier_id": [self.seller.pk],
            "uidb64": ["none"],
            "digest": [self.picture.digest],
            "proposal_id": [self.list_proposal.pk],
            "key_id": [self.suppliers_key.pk],
            "link_id": [self.link.pk],
            "token": ["unknown"],  # a link is its own permission; see tests/links
            "attachment_id": [self.attachment.pk],
            "call_id": [self.call.pk],
            "upload_id": [self.upload.pk],
            "follow_up_id": [self.preview.pk, self.explanation.pk],
            "version_id": [self.supplier.versions.last().pk if model is Supplier else self.imported.version.pk],
            "job_id": [self.list_dry_run.pk],
            "request_id": [self.import_request.pk],
            "revision_id": revisions.values_list("pk", flat=True)[:1],
            "name": ["rejected.csv"],
            "number": [1],
            "extension": ["csv"],
            "to": ["up"],
            "app_label": ["jobs"],
            "url": ["nowhere"],
        }

    def queries(self):
        """By the end of a route's name."""
        organization, project = self.organization.pk, self.project.pk
        supplier = [{"supplier": self.seller.pk}]
        return {
            "_changelist": [{"q": self.slug}, {"organization__id__exact": organization}],
            "jobs_job_changelist": [{"project__id__exact": project}, {"master_list__id__exact": self.list.pk}],
            "sftp_delivery_changelist": [{"id": self.delivery.pk}],
            **dict.fromkeys(["catalogue", "catalogue_variants", "catalogue_overlaps", "catalogue_export"], supplier),
            **dict.fromkeys(["project-records", "project-export"], supplier),
            "catalogue_download": [{"output": "csv", **supplier[0]}],
            "dictionary_changelist": [{"job": self.unknown.pk}, {"supplier": self.sorter.pk}, {"project": project}],
            "dictionaries_kept": [{"list": self.tree.pk}, {"supplier": self.sorter.pk}, {"project": project}],
            "dictionaries_set_up": [{"list": self.tree.pk}],
            "catalogue_article": [{"key": "A"}],
            "_all_history": [{"deleted": ""}],
            "jobs_job_add": [{"project": project}, {"supplier": self.supplier.pk}],
            "supplier_set_up": [{"project": self.supplier.project_id}],
            "jobs_project_add": [{"organization": organization, "output_formats": self.output_format.pk}],
            "jobs_job_dry_run_samples": [{"organization": organization, "project": project, "wanted": self.upload.pk}],
            "outputformat_ready_made": [{"project": project, "system": "shopify"}],
            "supplier_changelist": [{"owner": self.user.pk}, {"project__id__exact": self.supplier.project_id}],
            "supplier_recompute": [{"supplier": self.supplier.pk}, {"project": project}, {"list": self.list.pk}],
            "jobs_job_held_changes": [{"declined": "on", "q": self.slug}],
            "jobs_job_answer": [{"column": 0}],
            "wizard": [{"proposal": self.wizard.pk}],
            "job-list": [{"project": project}, {"list": self.list.pk}],
            "autocomplete": [
                {"app_label": app, "model_name": model, "field_name": field}
                for app, model, field in AUTOCOMPLETED_FIELDS
            ],
        }

    def forms(self):
        """By the end of a route's name. A route that is not here gets an empty form."""
        organization = {"organization": self.organization.pk}
        file, new = {"file": b"sku,price\n1,2\n"}, {"name": "New", **organization}
        step = {"steps-0-type": "normalization", "steps-0-params": json.dumps(NUMBERS), "steps-TOTAL_FORMS": 1}
        project = {**new, **step, "output_formats": self.output_format.pk}
        configuration = {"config": "{}", "mode": "upsert", "key": "article_id1", "hold_percent": 5}
        sample = {"project": self.project.pk, "input_format": self.input_format.pk}
        result, seen = {"result": key_of(self.job.results_folder)}, {"seen": self.correction.pk}
        supplier = {"project": self.supplier.project_id, "language": "de", "mode": "replace"}
        destination = {"url": "https://erp.example/", "project": self.project.pk, "content": "jobs", "output": "csv"}
        webhook = {"url": "https://erp.example/", "events": ["job.done"]}
        passwords = {"password1": PASSWORD, "password2": PASSWORD, "usable_password": "true"}
        return {
            "_delete": {"post": "yes"},
            "_duplicate": new,
            **incoming.forms(self),
            "format_add": {**new, "file_type": "csv", "params": "{}"},
            "format_change": {**new, "file_type": "csv", "params": "{}"},
            "format_import": {**new, "file": b'{"file_type": "csv"}'},
            "_ready_made": {**organization, "slug": READY_MADE},
            "project_add": {**project, "steps-INITIAL_FORMS": 0},
            "project_change": {**project, "steps-INITIAL_FORMS": 1, "steps-0-id": self.step.pk}
            | {"steps-0-project": self.project.pk, "steps-0-position": 3},
            "project_import": {**new, "file": json.dumps({"output_formats": [self.slug]}).encode()},
            "project_revert": {"step": ""},
            "supplier_add": {**new, **supplier},
            "supplier_change": {**new, **supplier, **step, "steps-INITIAL_FORMS": 0, "hold_percent": 5},
            "supplier_import": {**new, "file": json.dumps({"project": self.supplier.project.name}).encode()},
            "supplier_set_up": {**file, **new, "project": self.supplier.project_id},
            "supplier_set_up_format": {"proposal": self.set_up.pk},
            "supplier_set_up_columns": {"source-0": "c0"},
            "supplier_add_file": {**file, "kind": "update"},
            "supplier_upload": file,
            "supplier_add_link": {"days": 7},
            "supplier_try": {**organization, "subject": "steps", "upload": self.upload.pk},
            "project_layout": {**new, **file},
            "project_layout_fields": {"key-0": "on", **{f"type-{n}": "string" for n in range(3)}},
            "project_as_supplier": {"name": "New", "input_format": self.input_format.pk}
            | {"layout": self.supplier.project_id},
            "dictionaries_set_up": {**file, **new, "holds": "options"},
            "dictionaries_set_up_columns": {"role-0": "value", "role-1": "unused", "role-2": "unused", "save": ""},
            "dictionaries_kept": {"remove": self.choice.pk},
            "job_renamed": {"column-0": 0},
            "list_add": {**new, "list_type": "articles"},
            "list_change": {"name": "New", **configuration, **step, "steps-INITIAL_FORMS": 0},
            "list_import": {**new, "file": b'{"list_type": "articles"}'},
            "list_upload": file,
            "list_dry_run": {**configuration, "sample": self.list_dry_run.pk},
            "job_add": {**file, **sample},
            "job_dry_run": {**organization, **sample, "subject": "steps", "upload": self.upload.pk}
            | {"type": "normalization", "params": json.dumps(NUMBERS)},
            "job_dry_run_accept": {"choices": "[]"},
            "job_fix": {**self.faulty, **seen, "value": "2", "remember_from": self.preview.pk},
            "job_confirm": {"row": 1, "category": "Tools"},
            "job_preview_fix": {**self.faulty, "value": "2"},
            "job_drop_row": {"row": self.faulty["row"], **seen},
            "job_drop_cause": {"cause": cause_key(self.job.report["causes"][0]["cause"]), **result},
            "job_decide": {"decline": self.held_change},
            "supplier_recompute": {"recompute": self.supplier.pk},
            "job_undo": {"correction": self.correction.pk},
            "job_explain": {"row": 1, **result},
            "wizard_start": {**file, **organization},
            "wizard_for_list": file,
            "wizard_try": {"choices": "{}"},
            "wizard": {"proposal": self.wizard.pk, "action": "save_and_run", "name": "New", "project": self.project.pk},
            "key_add": {**new, "public_key": PUBLIC_KEY},
            "key_change": new,
            "destination_add": {**new, **destination},
            "destination_change": {**new, **destination},
            "destination-list": {"name": "New", **destination},
            "destination-detail": {"name": "New", **destination},
            "destination_leave_out": {"job": self.job.pk},
            "destination-leave-out": {"job": self.job.pk},
            "webhook_add": {**new, **webhook},
            "webhook_change": {**new, **webhook},
            "webhook-list": webhook,
            "webhook-detail": webhook,
            "webhook_send_again": {"call": self.call.pk},
            "organization_add": new,
            "organization_change": new,
            "membership_add": {**organization, "username": "new", "password": PASSWORD, "role": "admin"},
            "membership_change": {**organization, "user": self.user.pk, "role": "viewer", "password": PASSWORD},
            "apitoken_add": {**new, "user": self.user.pk},
            "user_add": {"username": "new", **passwords},
            "user_change": {"username": "new", "is_superuser": "on", "is_active": "on"},
            "user_password_change": passwords,
            "format-list": {"name": "New", "file_type": "csv"},
            "format-detail": {"name": "New", "file_type": "csv"},
            "project-list": {"name": "New", "steps": [NUMBERS], "output_formats": [self.output_format.pk]},
            "project-detail": {"name": "New", "output_formats": [self.output_format.pk]},
            "list-list": {"name": "New", "list_type": "articles", "key": ["article_id1"], "hold_percent": 5},
            "list-detail": {"name": "New", "list_type": "articles"},
            "list-imports": file,
            "job-list": {**file, **sample},
            "dry-run-list": {**file, **sample},
        }
