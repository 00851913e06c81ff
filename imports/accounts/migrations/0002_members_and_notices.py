import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import imports.accounts.models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="former_organizations",
            field=models.ManyToManyField(editable=False, related_name="+", to="accounts.organization"),
        ),
        migrations.AddField(
            model_name="user",
            name="password_set_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.CreateModel(
            name="SentForm",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64, unique=True)),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("led_to", models.TextField(blank=True)),
                ("messages", models.TextField(blank=True)),
            ],
        ),
        migrations.AddField(
            model_name="organization",
            name="is_being_deleted",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="user",
            name="language",
            field=models.CharField(
                blank=True, choices=imports.accounts.models.language_choices, max_length=10, verbose_name="language"
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="notices",
            field=models.CharField(
                choices=[("at_once", "At once"), ("daily", "In a daily digest"), ("never", "Never")],
                default="at_once",
                help_text="When a delivery fails, waits for review or is overdue, or a source or destination is broken.",
                max_length=10,
                verbose_name="e-mails about my suppliers",
            ),
        ),
        migrations.AlterModelOptions(
            name="apitoken",
            options={"ordering": ["-pk"], "verbose_name": "API token", "verbose_name_plural": "API tokens"},
        ),
        migrations.AlterModelOptions(
            name="membership",
            options={
                "ordering": ["organization__name", "user__username"],
                "verbose_name": "member",
                "verbose_name_plural": "members",
            },
        ),
        migrations.AlterModelOptions(
            name="organization",
            options={"ordering": ["name"], "verbose_name": "organization", "verbose_name_plural": "organizations"},
        ),
        migrations.AlterModelOptions(
            name="user",
            options={"ordering": ["username"], "verbose_name": "user", "verbose_name_plural": "users"},
        ),
        migrations.AlterField(
            model_name="apitoken",
            name="name",
            field=models.CharField(
                help_text="What will use it, such as “ERP export”.", max_length=200, verbose_name="name"
            ),
        ),
        migrations.AlterField(
            model_name="apitoken",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to="accounts.organization", verbose_name="organization"
            ),
        ),
        migrations.AlterField(
            model_name="apitoken",
            name="user",
            field=models.ForeignKey(
                help_text="The token can do what this member's role allows.",
                on_delete=django.db.models.deletion.CASCADE,
                related_name="api_tokens",
                to=settings.AUTH_USER_MODEL,
                verbose_name="user",
            ),
        ),
        migrations.AlterField(
            model_name="membership",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to="accounts.organization", verbose_name="organization"
            ),
        ),
        migrations.AlterField(
            model_name="membership",
            name="role",
            field=models.CharField(
                choices=[
                    ("viewer", "Viewer"),
                    ("member", "Member"),
                    ("manager", "Manager"),
                    ("it", "IT"),
                    ("admin", "Admin"),
                ],
                default="member",
                help_text="Viewers read and download. Members also upload and review. Managers and IT also configure. Admins also manage members and API tokens.",
                max_length=10,
                verbose_name="role",
            ),
        ),
        migrations.AlterField(
            model_name="membership",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memberships",
                to=settings.AUTH_USER_MODEL,
                verbose_name="user",
            ),
        ),
        migrations.AlterField(
            model_name="organization",
            name="name",
            field=models.CharField(max_length=200, unique=True, verbose_name="name"),
        ),
    ]
