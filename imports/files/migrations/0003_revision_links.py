from django.db import migrations

import imports.columns


class Migration(migrations.Migration):
    dependencies = [
        ("files", "0002_upload_checksum"),
    ]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="links",
            field=imports.columns.JSONTextField(default=dict),
        ),
    ]
