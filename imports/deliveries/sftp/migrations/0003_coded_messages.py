"""Drops the moved checksums, and stores fates as messages."""

from django.db import migrations, models

import imports.columns


class Migration(migrations.Migration):
    dependencies = [
        ("sftp", "0002_move_checksums"),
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
    ]
