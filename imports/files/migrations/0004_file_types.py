from django.db import migrations, models

import transformations.options.file_types


class Migration(migrations.Migration):
    dependencies = [
        ("files", "0003_revision_links"),
    ]

    operations = [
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
    ]
