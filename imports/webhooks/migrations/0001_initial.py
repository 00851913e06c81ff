import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import imports.columns
import imports.remotes.credentials
import imports.webhooks.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0002_members_and_notices"),
    ]

    operations = [
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                ("url", models.CharField(max_length=2000, verbose_name="address")),
                (
                    "credentials",
                    imports.remotes.credentials.CredentialsField(blank=True, editable=False, serialize=False),
                ),
                ("host_key", models.CharField(blank=True, max_length=100, verbose_name="host key")),
                ("run_at", models.DateTimeField(db_index=True, editable=False, null=True)),
                ("failures", models.PositiveIntegerField(default=0, editable=False)),
                ("error", imports.columns.MessageField(blank=True, editable=False)),
                ("broken_since", models.DateTimeField(editable=False, null=True)),
                ("name", models.CharField(blank=True, max_length=200, verbose_name="name")),
                (
                    "events",
                    imports.columns.JSONTextField(
                        validators=[imports.webhooks.models.check_events], verbose_name="events"
                    ),
                ),
                ("is_paused", models.BooleanField(default=False, verbose_name="paused")),
                ("secret", imports.remotes.credentials.CredentialsField(blank=True, editable=False, serialize=False)),
                (
                    "organization",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        to="accounts.organization",
                        verbose_name="organization",
                    ),
                ),
            ],
            options={
                "verbose_name": "webhook",
                "verbose_name_plural": "webhooks",
                "ordering": ["organization__name", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("event_number", models.PositiveBigIntegerField()),
                ("message_id", models.CharField(default=imports.webhooks.models.new_message_id, max_length=40)),
                ("type", models.CharField(max_length=30)),
                ("body", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("next_try_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("tried_at", models.DateTimeField(null=True)),
                ("tries", models.PositiveIntegerField(default=0)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("error", imports.columns.MessageField(blank=True)),
                (
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="calls", to="webhooks.webhook"
                    ),
                ),
            ],
            options={
                "verbose_name": "call",
                "verbose_name_plural": "calls",
                "ordering": ["-pk"],
                "indexes": [models.Index(fields=["webhook", "next_try_at"], name="due_calls")],
                "constraints": [models.UniqueConstraint(fields=("webhook", "event_number"), name="one_call_per_event")],
            },
        ),
    ]
