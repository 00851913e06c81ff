"""However long a file's values are, a page stays small, and a program gets whole values or a refusal."""

import re
import tracemalloc
from random import Random

import numpy as np
import pyarrow as pa
import pytest

from imports.accounts.models import ApiToken
from imports.accounts.tokens import issue
from imports.review.rejected import key_of
from tests.admin.lists import add_list, articles, deliver, page_of
from tests.admin.reviewing import Reviewer
from transformations.table import pages, parquet, row_groups

LONG = "x" * 5_000_000
AS_NUMBER = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}


def test_a_jobs_pages(client_as, make_project, make_job):
    member = client_as("member")
    job = make_job(make_project(AS_NUMBER), f"sku,price,text\n1,{LONG},{LONG}\n2,3,{LONG}\n3,ask,short\n".encode())
    assert (job.rows_output, job.rows_rejected) == (1, 2)
    reviewer = Reviewer(member, job)
    member.get(job.get_absolute_url())
    tracemalloc.start()
    shown = [member.get(job.get_absolute_url()).text, reviewer.look(open=reviewer.cell(2)["row"]).text]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * len(LONG)  # Parquet's own buffers are read through Python's file
    row = member.get(job.get_absolute_url()).context["previews"]["output"].ids[0]
    shown.append(str(reviewer.ask("explain", "?column=2", row=row, result=key_of(job.results_folder))))
    assert [(len(text) < 500_000, "xxx…" in text) for text in shown] == [(True, True)] * 3


def test_a_lists_pages(client_as, organization, monkeypatch):
    viewer, master_list = client_as("viewer"), add_list(organization)
    version = deliver(master_list, articles(2, LONG)).version
    for address in (page_of(master_list, "records"), page_of(master_list, "changes", version.pk)):
        text = viewer.get(address).text
        assert (len(text) < 2 * pages.SHOWN_BYTES, "xxx…" in text) == (True, True)

    monkeypatch.setattr(pages, "WHOLE_BYTES", len(LONG) + 1000)
    token = issue(ApiToken(user=viewer.user, organization=organization, name="ERP"))
    both, one = (
        viewer.get(
            f"/api/v1/lists/{master_list.pk}/records/?page_size={size}", headers={"Authorization": f"Token {token}"}
        )
        for size in (2, 1)
    )
    assert (both.status_code, "Ask for fewer rows" in both.text) == (400, True)
    assert one.json()["results"][0]["description"] == LONG


@pytest.mark.parametrize("seed", range(20))
def test_a_shown_value_is_whole_or_a_marked_beginning(seed, tmp_path, monkeypatch):
    random = Random(seed)
    monkeypatch.setattr(row_groups, "PIECE_BYTES", random.choice([100, 10_000, 10**7]))
    monkeypatch.setattr(pages, "SHOWN_BYTES", budget := random.choice([20_000, 10**8]))
    texts = [random.choice("aä€") * random.choice([0, 5, 100, 3000, 30_000]) for _ in range(60)]
    row_groups.write_arrow(pa.table({"_id": range(60), "text": texts}), tmp_path / "rows", random.randint(1, 70))
    positions = sorted(random.sample(range(60), random.randint(0, 40)))
    page = pages.Page.of(parquet.StoredTable(tmp_path / "rows"), np.array(positions, np.int64), 60)
    assert page.ids == positions
    assert sum(len(shown) for (shown,) in page.rows) <= budget + len(positions)
    for (shown,), whole in zip(page.rows, [texts[n] for n in positions], strict=True):
        assert shown == whole or (budget < 10**8 and len(shown) > 100 and shown == whole[: len(shown) - 1] + "…")


def test_fixing_a_huge_cell_keeps_it_out_of_the_database_and_the_steps(client_as, make_project, make_job):
    job = make_job(make_project(AS_NUMBER), f"sku,price\n1,{LONG}\n2,{LONG}\n3,{LONG}y\n".encode())
    reviewer = Reviewer(client_as("manager"), job)
    preview = reviewer.preview(2, "4")
    assert (preview["remembered"], "32,767 characters" in preview["cannot_remember"]) == (None, True)
    assert reviewer.fix(2, "wrong", everywhere=True) == {"message": "Fixed 2 rows."}
    assert reviewer.apply().fix(2, "4", everywhere=True) == {"message": "Fixed 2 rows."}
    assert reviewer.apply().output() == ["1,4", "2,4"]
    stored = [*job.corrections.values(), *job.follow_ups.values()]
    assert len(str(stored)) < len(LONG) / 10


def test_the_editor_never_offers_a_cut_value_for_saving(client_as, make_project, make_job, monkeypatch):
    monkeypatch.setattr(pages, "SHOWN_BYTES", 20_000)
    rows = f"sku,price\n1,ask…\n2,{'x' * 30_000}\n"
    text = Reviewer(client_as("member"), make_job(make_project(AS_NUMBER), rows.encode())).text
    assert re.findall(r'data-value="(.*?)"( data-partial)?', text) == [("ask…", ""), ("", " data-partial")]
