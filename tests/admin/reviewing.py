"""One person's review page, used as its script uses it."""

from imports.jobs.models import Job
from tests.worker import run_here


class Reviewer:
    def __init__(self, client, job):
        self.client, self.job, self.url = client, job, f"/admin/jobs/job/{job.pk}/review/"
        self.look()

    def look(self, **query):
        response = self.client.get(self.url, query)
        self.text, self.page = response.text, response.context
        return self

    def post(self, action, **fields):
        known = {"seen": self.page["seen"], "result": self.page["review"]["result"]}
        return self.client.post(f"{self.url}{action}/", known | fields)

    def cell(self, number, nth=0):
        """By the row number that the supplier sees."""
        row = next(row for row in self.page["rows"] if row.number == number)
        return {"row": row.id, "cell": row.cells[nth].key}

    def fix(self, number, value, nth=0, **fields):
        return self.post("fix", **self.cell(number, nth), value=value, **fields).json()

    def drop(self, number):
        return self.post("drop_row", row=self.cell(number)["row"]).json()

    def ask(self, action, query="", **fields):
        follow_up = self.post(action, **fields).json()
        run_here(Job.objects.get(pk=follow_up["id"]))
        return {"id": follow_up["id"], **self.client.get(follow_up["answer"] + query).json()}

    def preview(self, number, value, nth=0):
        return self.ask("preview_fix", **self.cell(number, nth), value=value)

    def start_replay(self):
        return Job.objects.get(pk=self.post("apply").json()["id"])

    def apply(self):
        replay = run_here(self.start_replay())
        assert replay.status == "done", replay.error
        self.job.refresh_from_db()
        return self.look()

    def download(self, name="output.csv", job=None):
        return self.client.get(f"/admin/jobs/job/{(job or self.job).pk}/download/{name}/").getvalue()

    def output(self, job=None):
        return self.download(job=job).decode().splitlines()[1:]
