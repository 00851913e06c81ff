"""Gives each stored job its typed request, and each stored result the answers that read its file as before."""

from django.db import migrations

BATCH = 200
# Corrections name rows by their number, so a replay must not leave out rows that the first run counted.
KEPT = (
    *("totals", "headings", "units_row", "second_table", "incomplete_rows", "quoted_lines"),
    *("struck_out", "long_numbers", "garbled_text"),
)
EARLIER_READING = [
    *({"option": option, "value": "keep"} for option in KEPT),
    {"option": "has_header", "value": True},
    {"option": "unsaved_formulas", "value": "empty"},
    {"option": "strike_rules", "value": "ignore"},
    {"option": "similar_sheets", "value": "skip"},
]
GONE = 0  # the id of nothing


def reading(job):
    if job.format_choice == "chosen":
        return {"input_format": job.input_format_id or GONE}
    if job.format_choice == "one_off":
        return {"format": job.draft}
    return {"input_format": job.input_format_id or job.format_choice}


def request_of(job):
    if job.kind == "project":
        return {"project": job.project_id or GONE, **reading(job)}
    if job.kind == "project_dry_run":
        return {"project": job.project_id, **reading(job), **job.draft}
    if job.kind == "list_import":
        return {"master_list": job.master_list_id or GONE, "rules": job.list_rules}
    if job.kind == "dry_run":
        return {"master_list": job.master_list_id, "rules": job.list_rules, **job.draft}
    if job.kind == "wizard" and job.subject_id:
        return {"choices": job.draft}
    return {key: value for key, value in job.draft.items() if key != "may_remember"}


def with_assumed_point(report):
    """Such a job read 1.299 as a decimal, and so must its replays. An answer would also settle its rejected 1,299."""
    if not any(notice["code"] == "decimal_point_assumed" for notice in report.get("notices", [])):
        return report
    steps = {key.partition(":")[0] for key in report["conventions"]}
    return report | {"conventions": report["conventions"] | {f"{step}:file:plain_mark": ["."] for step in steps}}


def earlier_reading(report):
    """Where such a job assumed Windows-1252, its replays must not detect something else."""
    assumed = any(notice["code"] == "encoding_assumed" for notice in report.get("notices", []))
    return [*EARLIER_READING, {"option": "encoding", "value": "cp1252"}] if assumed else EARLIER_READING


def fill(apps, schema_editor):
    jobs = apps.get_model("jobs", "Job").objects
    jobs.exclude(status="queued").update(due_at=None)
    jobs.filter(error__contains="which the table lacks").update(error_code="missing_column")
    ids = list(jobs.values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        for job in list(jobs.filter(pk__in=ids[start : start + BATCH])):
            changes = {"request_json": request_of(job)}
            if job.kind == "wizard":
                changes["plan"] = {} if job.subject_id else job.plan
                changes["report"] = {"proposal" if key == "look" else key: found for key, found in job.report.items()}
            elif job.plan and job.results_folder:
                changes["plan"] = job.plan | {"answers": earlier_reading(job.report)}
                changes["report"] = with_assumed_point(job.report)
            jobs.filter(pk=job.pk).update(**changes)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_requests_and_events")]
    operations = [migrations.RunPython(fill)]
