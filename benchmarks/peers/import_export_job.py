"""A list import with django-import-export in bulk mode, on SQLite: import_export_job.py DATABASE IN [OUT].

It compares each row with the stored one and skips those that are unchanged. With OUT it exports instead.
"""

import sys
from pathlib import Path

import django
import tablib
from django.conf import settings

database, source, *target = sys.argv[1:]
settings.configure(
    INSTALLED_APPS=["import_export"], DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}}
)
django.setup()

from django.db import connection, models  # noqa: E402
from import_export import instance_loaders, resources  # noqa: E402

dataset = tablib.Dataset().load(Path(source).read_text("utf-8"), "csv")
columns = {name: models.TextField(primary_key=name == "article_id1") for name in dataset.headers}
Article = type(
    "Article",
    (models.Model,),
    {**columns, "__module__": __name__, "Meta": type("Meta", (), {"app_label": "import_export"})},
)
if not connection.introspection.table_names():
    with connection.schema_editor() as editor:
        editor.create_model(Article)


class Articles(resources.ModelResource):
    class Meta:
        model = Article
        import_id_fields = ["article_id1"]
        instance_loader_class = instance_loaders.CachedInstanceLoader
        use_bulk = skip_unchanged = skip_html_diff = True
        report_skipped = False


if target:
    Path(target[0]).write_text(Articles().export().csv, "utf-8", newline="")
else:
    Articles().import_data(dataset, raise_errors=True, use_transactions=True)
