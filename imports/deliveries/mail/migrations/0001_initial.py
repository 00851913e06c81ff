import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import imports.columns
import imports.deliveries.name_patterns
import imports.remotes.credentials


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0002_members_and_notices"),
        ("files", "0004_bmecat_reader"),
        ("jobs", "0009_unknown_values_and_links"),
        ("suppliers", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="IncomingMail",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
                ("sender", models.CharField(blank=True, max_length=320, verbose_name="sender")),
                ("is_confirmed", models.BooleanField(default=False)),
                ("subject", models.CharField(blank=True, max_length=500, verbose_name="subject")),
                ("text", models.TextField(blank=True)),
                ("sent_at", models.DateTimeField(verbose_name="sent")),
                ("read_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waits"), ("delivered", "Delivered"), ("dismissed", "Dismissed")],
                        default="waiting",
                        max_length=10,
                        verbose_name="state",
                    ),
                ),
                ("reason", imports.columns.MessageField(blank=True)),
                (
                    "decided_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="accounts.organization"),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="mails",
                        to="suppliers.supplier",
                        verbose_name="supplier",
                    ),
                ),
            ],
            options={
                "verbose_name": "message",
                "verbose_name_plural": "messages",
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="jobs.job"
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="attachments", to="files.upload"
                    ),
                ),
                (
                    "mail",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="attachments", to="mail.incomingmail"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Mailbox",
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
                (
                    "email",
                    models.EmailField(
                        help_text="The address to which suppliers write.", max_length=254, verbose_name="e-mail address"
                    ),
                ),
                (
                    "take_from",
                    models.DateField(
                        default=django.utils.timezone.localdate,
                        help_text="Mail that arrived before this day is left alone.",
                        verbose_name="take mail from",
                    ),
                ),
                (
                    "checked_by",
                    models.CharField(
                        blank=True,
                        help_text="Anyone can forge a sender, so SDM believes one only if your mail server has confirmed it. Enter the name with which that server signs its checks, such as mx.google.com. A supplier's first mail shows the name.",
                        max_length=255,
                        verbose_name="server that checks senders",
                    ),
                ),
                ("is_paused", models.BooleanField(default=False, verbose_name="paused")),
                ("numbering", models.CharField(blank=True, editable=False, max_length=64)),
                ("last_number", models.PositiveBigIntegerField(default=0, editable=False)),
                (
                    "organization",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="accounts.organization"),
                ),
            ],
            options={
                "verbose_name": "mailbox",
                "verbose_name_plural": "mailboxes",
                "ordering": ["email", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Check",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="time")),
                ("message", imports.columns.MessageField(verbose_name="what happened")),
                ("is_failure", models.BooleanField(default=False)),
                (
                    "mailbox",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="log", to="mail.mailbox"
                    ),
                ),
            ],
            options={
                "verbose_name": "log entry",
                "verbose_name_plural": "log entries",
                "ordering": ["-pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Rule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("sender", "Mail from"),
                            ("recipient", "Mail to"),
                            ("secret", "Any mail to the secret address"),
                        ],
                        max_length=10,
                    ),
                ),
                ("address", models.CharField(max_length=320, verbose_name="address")),
                (
                    "pattern",
                    models.CharField(
                        blank=True,
                        max_length=200,
                        validators=[imports.deliveries.name_patterns.check_pattern],
                        verbose_name="file names",
                    ),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="mail_rules", to="suppliers.supplier"
                    ),
                ),
            ],
            options={
                "verbose_name": "mail rule",
                "verbose_name_plural": "mail rules",
                "ordering": ["pk"],
            },
        ),
        migrations.AddIndex(
            model_name="incomingmail",
            index=models.Index(fields=["organization", "state"], name="mail_incomi_organiz_e6d351_idx"),
        ),
        migrations.AddConstraint(
            model_name="incomingmail",
            constraint=models.UniqueConstraint(fields=("organization", "digest"), name="each_mail_once"),
        ),
        migrations.AddConstraint(
            model_name="rule",
            constraint=models.UniqueConstraint(fields=("supplier", "kind", "address", "pattern"), name="one_mail_rule"),
        ),
        migrations.AlterField(
            model_name="incomingmail",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="accounts.organization", verbose_name="organization"
            ),
        ),
        migrations.AlterField(
            model_name="mailbox",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="accounts.organization", verbose_name="organization"
            ),
        ),
    ]
