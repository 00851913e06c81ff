import django.db.models.deletion
from django.db import migrations, models

import imports.columns


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_members_and_notices"),
        ("files", "0004_bmecat_reader"),
        ("jobs", "0009_unknown_values_and_links"),
        ("sftp", "0002_move_checksums"),
        ("suppliers", "0001_initial"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="delivery",
            name="sha256",
        ),
        migrations.AlterField(
            model_name="delivery",
            name="due_at",
            field=models.DateTimeField(blank=True, db_index=True, null=True),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="problem",
            field=imports.columns.MessageField(blank=True),
        ),
        migrations.AlterField(
            model_name="importrequest",
            name="due_at",
            field=models.DateTimeField(blank=True, db_index=True, null=True),
        ),
        migrations.AlterField(
            model_name="importrequest",
            name="note",
            field=imports.columns.MessageField(blank=True),
        ),
        migrations.AlterField(
            model_name="outcome",
            name="note",
            field=imports.columns.MessageField(blank=True),
        ),
        migrations.AddField(
            model_name="delivery",
            name="ending",
            field=models.CharField(
                blank=True, choices=[("announced", "As Announced"), ("block", "Full Block")], max_length=10
            ),
        ),
        migrations.RemoveConstraint(
            model_name="delivery",
            name="unique_sftp_name",
        ),
        migrations.RemoveConstraint(
            model_name="key",
            name="unique_sftp_key",
        ),
        migrations.AddField(
            model_name="delivery",
            name="job",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="jobs.job"
            ),
        ),
        migrations.AddField(
            model_name="delivery",
            name="note",
            field=imports.columns.MessageField(blank=True),
        ),
        migrations.AddField(
            model_name="delivery",
            name="result",
            field=models.CharField(
                blank=True,
                choices=[
                    ("imported", "Imported"),
                    ("unchanged", "Skipped: unchanged"),
                    ("outdated", "Skipped: a newer file matches"),
                    ("companion", "Skipped: only a flag or checksum"),
                    ("waiting", "Waiting for a file"),
                    ("refused", "Not imported"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="delivery",
            name="supplier",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sftp_files",
                to="suppliers.supplier",
            ),
        ),
        migrations.AddField(
            model_name="key",
            name="supplier",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sftp_keys",
                to="suppliers.supplier",
            ),
        ),
        migrations.AlterField(
            model_name="importrequest",
            name="result",
            field=models.CharField(
                blank=True,
                choices=[
                    ("imported", "Imported"),
                    ("unchanged", "Skipped: unchanged"),
                    ("outdated", "Skipped: a newer file matches"),
                    ("companion", "Skipped: only a flag or checksum"),
                    ("waiting", "Waiting for a file"),
                    ("refused", "Not imported"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="outcome",
            name="result",
            field=models.CharField(
                blank=True,
                choices=[
                    ("imported", "Imported"),
                    ("unchanged", "Skipped: unchanged"),
                    ("outdated", "Skipped: a newer file matches"),
                    ("companion", "Skipped: only a flag or checksum"),
                    ("waiting", "Waiting for a file"),
                    ("refused", "Not imported"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(
                condition=models.Q(("gone", ""), ("state", "finished"), ("supplier", None)),
                fields=("organization", "name"),
                name="unique_sftp_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(
                condition=models.Q(("gone", ""), ("state", "finished")),
                fields=("supplier", "name"),
                name="unique_suppliers_sftp_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="key",
            constraint=models.UniqueConstraint(
                condition=models.Q(("supplier", None)), fields=("organization", "fingerprint"), name="unique_sftp_key"
            ),
        ),
        migrations.AddConstraint(
            model_name="key",
            constraint=models.UniqueConstraint(fields=("supplier", "fingerprint"), name="unique_suppliers_sftp_key"),
        ),
        migrations.AlterModelOptions(
            name="delivery",
            options={
                "ordering": ["-arrived_at", "-pk"],
                "verbose_name": "delivered file",
                "verbose_name_plural": "delivered files",
            },
        ),
        migrations.AlterModelOptions(
            name="key",
            options={"ordering": ["organization__name", "name"], "verbose_name": "key", "verbose_name_plural": "keys"},
        ),
        migrations.AlterField(
            model_name="delivery",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="accounts.organization", verbose_name="organization"
            ),
        ),
        migrations.AlterField(
            model_name="key",
            name="fingerprint",
            field=models.CharField(editable=False, max_length=60, verbose_name="fingerprint"),
        ),
        migrations.AlterField(
            model_name="key",
            name="name",
            field=models.CharField(
                help_text="Who or what uses it, such as “ERP nightly export”.", max_length=200, verbose_name="name"
            ),
        ),
        migrations.AlterField(
            model_name="key",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="accounts.organization", verbose_name="organization"
            ),
        ),
        migrations.AlterField(
            model_name="key",
            name="public_key",
            field=models.TextField(verbose_name="public key"),
        ),
    ]
