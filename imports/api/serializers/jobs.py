"""Jobs and versions as JSON, and the requests that start a job."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from imports.api.serializers.questions import AnswersBeforehand, QuestionSerializer
from imports.api.serializers.strict import Id, JsonText, Options, Strict
from imports.api.serializers.versions import VersionSerializer
from imports.jobs import results
from imports.jobs.models import Blame, Job, Publication, Status
from imports.masterdata.dry_runs import ListDryRun
from imports.masterdata.list_imports import ListImport
from imports.masterdata.models import Mode
from imports.projects.dry_runs import ProjectDryRun
from imports.projects.runs import ProjectRun
from imports.review.replays import Replay
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.recomputing import Recomputation, RecomputationPreview
from imports.suppliers.versions import version_of
from transformations.masterdata.schemas import SCHEMAS

STANDARD_DOWNLOADS = [f"{table}.{extension}" for table in results.TABLES for extension in ("csv", "xlsx")]
# The other kinds of job serve the admin's own pages.
KINDS = {each.kind: each.label for each in (ProjectRun, ListImport, ListDryRun, ProjectDryRun, Replay)}
KINDS |= {each.kind: each.label for each in (SupplierDelivery, Recomputation, RecomputationPreview)}
NOT_FINDINGS = ("articles", "format", "rows", "notices", "causes", "conventions", "questions")


class RowCountsSerializer(serializers.Serializer):
    read = serializers.IntegerField(source="rows_read", allow_null=True)
    output = serializers.IntegerField(source="rows_output", allow_null=True)
    rejected = serializers.IntegerField(source="rows_rejected", allow_null=True)
    filtered = serializers.IntegerField(source="rows_filtered", allow_null=True)


class ArticleCountsSerializer(serializers.Serializer):
    added = serializers.IntegerField()
    changed = serializers.IntegerField()
    removed = serializers.IntegerField()
    waiting = serializers.IntegerField()
    is_update = serializers.BooleanField()


class NoticeSerializer(serializers.Serializer):
    code = serializers.CharField()
    message = serializers.CharField()
    count = serializers.IntegerField()
    places = serializers.ListField(child=serializers.CharField())


class CauseSerializer(serializers.Serializer):
    code = serializers.CharField(required=False)
    cause = serializers.CharField()
    count = serializers.IntegerField()


class JobSerializer(serializers.ModelSerializer):
    format = serializers.SerializerMethodField(help_text="The name of the input format that read the file.")
    rows = RowCountsSerializer(source="*", read_only=True, help_text="Null until there is an output.")
    notices = serializers.SerializerMethodField()
    causes = serializers.SerializerMethodField(help_text="Why rows were rejected.")
    questions = serializers.SerializerMethodField(help_text="What the file leaves in doubt.")
    error = serializers.SerializerMethodField()
    code = serializers.SerializerMethodField(help_text="The cause of the error, as a name that does not change.")
    fault = serializers.SerializerMethodField(help_text="What was at fault, if the job failed.")
    kind = serializers.ChoiceField(list(KINDS.items()), read_only=True)
    file = serializers.CharField(source="name", read_only=True)
    list = serializers.IntegerField(source="master_list_id", read_only=True, allow_null=True)
    publication = serializers.SerializerMethodField(help_text="What became of the version of a list or supplier.")
    version = serializers.SerializerMethodField()
    articles = serializers.SerializerMethodField(help_text="What a supplier's job changed, when it ran.")
    downloads = serializers.SerializerMethodField()
    details = serializers.SerializerMethodField(help_text="The stages, unfit formats, and what a dry run found.")

    class Meta:
        model = Job
        fields = read_only_fields = [
            *("id", "status", "progress", "format", "rows", "notices", "error", "code", "fault", "causes", "downloads"),
            *("kind", "file", "project", "list", "publication", "version", "retry_of"),
            *("supplier", "goes_live_on", "articles", "changes_waiting"),
            *("created_at", "finished_at", "questions", "details"),
        ]

    def get_format(self, job: Job) -> str | None:
        return job.report.get("format")

    @extend_schema_field(NoticeSerializer(many=True))
    def get_notices(self, job: Job) -> Any:
        return job.report.get("notices", [])

    @extend_schema_field(CauseSerializer(many=True))
    def get_causes(self, job: Job) -> Any:
        return job.report.get("causes", [])

    @extend_schema_field(QuestionSerializer(many=True))
    def get_questions(self, job: Job) -> Any:
        return job.report.get("questions", [])

    @extend_schema_field(VersionSerializer(allow_null=True))
    def get_version(self, job: Job) -> Any:
        version = version_of(job) if job.supplier_id else getattr(job, "version", None)
        return VersionSerializer(version).data if version else None

    @extend_schema_field(ArticleCountsSerializer(allow_null=True))
    def get_articles(self, job: Job) -> Any:
        return ArticleCountsSerializer(job.report["articles"]).data if "articles" in job.report else None

    def get_error(self, job: Job) -> str | None:
        return job.error or None

    def get_code(self, job: Job) -> str | None:
        return job.error_code or None

    @extend_schema_field(serializers.ChoiceField(Blame.choices, allow_null=True))
    def get_fault(self, job: Job) -> Any:
        return job.fault or None

    @extend_schema_field(serializers.ChoiceField(Publication.choices, allow_null=True))
    def get_publication(self, job: Job) -> Any:
        return job.publication or None

    @extend_schema_field(serializers.ListField(child=serializers.CharField()))
    def get_downloads(self, job: Job) -> Any:
        return STANDARD_DOWNLOADS + results.custom_outputs(job) if results.has_output(job) else []

    @extend_schema_field(Options())
    def get_details(self, job: Job) -> Any:
        return {name: found for name, found in job.report.items() if name not in NOT_FINDINGS}


class ReceiptSerializer(JobSerializer):
    unchanged = serializers.SerializerMethodField(
        help_text="Whether nothing was started, because this earlier job had the same files and its version is live."
    )

    class Meta(JobSerializer.Meta):
        fields = read_only_fields = [*JobSerializer.Meta.fields, "unchanged"]

    def get_unchanged(self, job: Job) -> bool:
        return bool(self.context["receipt"].is_unchanged)


class JobQuery(serializers.Serializer):
    status = serializers.ChoiceField(Status.choices, required=False)
    project = Id(required=False)
    supplier = Id(required=False)
    list = Id(source="master_list", required=False)


class SuppliedFile(serializers.FileField):
    """An empty file becomes a job like any other, and fails there with its reason."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(allow_empty_file=True, **kwargs)


class InputFormatChoice(serializers.RegexField):
    def __init__(self, help_text: str) -> None:
        invalid = _('Give an input format\'s id, or "none" for the default reader.')
        super().__init__(
            r"^(none|[0-9]{1,18})$",
            required=False,
            allow_blank=True,
            error_messages={"invalid": invalid},
            help_text=f"An id, or `none` for the default reader. {help_text}",
        )


class UploadSerializer(Strict):
    file = SuppliedFile()
    project = Id(required=False, help_text="Give this or `supplier`.")
    supplier = Id(required=False)
    goes_live_on = serializers.DateField(required=False, help_text="A supplier's delivery can wait for a later day.")
    input_format = InputFormatChoice("Left out, the first format that fits is used.")
    answers = AnswersBeforehand()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("project" in attrs) == ("supplier" in attrs):
            raise serializers.ValidationError({"project": _("Give either a project or a supplier.")})
        if "goes_live_on" in attrs and "project" in attrs:
            raise serializers.ValidationError({"goes_live_on": _("Only a supplier's delivery can wait for a day.")})
        return attrs


class DeliverySerializer(Strict):
    file = serializers.ListField(child=SuppliedFile(), min_length=1, help_text="Repeat it for a delivery of several.")
    answers = AnswersBeforehand()


class DryRunSerializer(DeliverySerializer):
    list = Id(required=False, help_text="A list to compare with. It also supplies whatever is left out.")
    list_type = serializers.ChoiceField([(name, schema.label) for name, schema in SCHEMAS.items()], required=False)
    config = JsonText(required=False, help_text="A Transformer Configuration, as JSON.")
    mode = serializers.ChoiceField(Mode.choices, required=False)
    key = JsonText(required=False, help_text="A JSON list of column names.")
    hold_percent = serializers.IntegerField(min_value=0, max_value=100, required=False)

    project = Id(required=False, help_text="A project, whose steps are used unless `steps` is given.")
    input_format = InputFormatChoice("It is used unless `format` is given.")
    steps = JsonText(required=False, help_text="A project's or list's steps, as a JSON list.")
    format = JsonText(required=False, help_text="An input format, as JSON with `file_type` and `params`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("input_format") == "":
            del attrs["input_format"]
        for_project = attrs.keys() & {"project", "input_format", "steps", "format"}
        if attrs.keys() & {"list", "list_type"}:
            for_project.discard("steps")
        for_list = attrs.keys() - for_project - {"file", "answers"}
        if bool(for_project) == bool(for_list):
            raise serializers.ValidationError(_("Give either a list's configuration, or a format and steps."))
        if for_list and not for_list & {"list", "list_type"}:
            raise serializers.ValidationError({"list_type": _("This is required, unless a list is given.")})
        if for_project and len(attrs["file"]) > 1:
            raise serializers.ValidationError({"file": _("A project reads one file at a time.")})
        return attrs


class RecordQuery(serializers.Serializer):
    search = serializers.CharField(required=False, allow_blank=True, help_text="Each word must be in some cell.")
    partition = serializers.CharField(required=False, allow_blank=True, help_text="That customer's rows, and `main`.")
