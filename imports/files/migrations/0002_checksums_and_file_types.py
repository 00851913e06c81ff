import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import imports.columns
import imports.files.models
import transformations.options.file_types


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_members_and_notices"),
        ("files", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="upload",
            name="sha256",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="revision",
            name="links",
            field=imports.columns.JSONTextField(default=dict),
        ),
        migrations.AlterField(
            model_name="inputformat",
            name="file_type",
            field=models.CharField(
                choices=transformations.options.file_types.file_type_labels,
                default="excel",
                max_length=20,
                verbose_name="type",
            ),
        ),
        migrations.AlterModelOptions(
            name="inputformat",
            options={
                "ordering": ["organization__name", "position", "pk"],
                "verbose_name": "input format",
                "verbose_name_plural": "input formats",
            },
        ),
        migrations.AlterModelOptions(
            name="outputformat",
            options={
                "ordering": ["organization__name", "name"],
                "verbose_name": "output format",
                "verbose_name_plural": "output formats",
            },
        ),
        migrations.AlterModelOptions(
            name="upload",
            options={"verbose_name": "upload", "verbose_name_plural": "uploads"},
        ),
        migrations.AlterField(
            model_name="inputformat",
            name="name",
            field=models.CharField(max_length=200, verbose_name="name"),
        ),
        migrations.AlterField(
            model_name="inputformat",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="accounts.organization", verbose_name="organization"
            ),
        ),
        migrations.AlterField(
            model_name="inputformat",
            name="position",
            field=models.PositiveIntegerField(
                blank=True, help_text="Formats are tried from the lowest position up.", verbose_name="position"
            ),
        ),
        migrations.AlterField(
            model_name="outputformat",
            name="name",
            field=models.CharField(
                help_text="Also the name of the downloaded file.",
                max_length=50,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A\\w[\\w -]*\\Z", "Use only letters, digits, spaces, hyphens and underscores."
                    ),
                    imports.files.models.not_a_standard_download,
                ],
                verbose_name="name",
            ),
        ),
        migrations.AlterField(
            model_name="outputformat",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="accounts.organization", verbose_name="organization"
            ),
        ),
        migrations.AlterField(
            model_name="revision",
            name="way",
            field=imports.columns.MessageField(blank=True),
        ),
        migrations.AlterField(
            model_name="upload",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="accounts.organization", verbose_name="organization"
            ),
        ),
    ]
