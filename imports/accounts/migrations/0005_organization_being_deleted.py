from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_sent_forms"),
    ]

    operations = [
        migrations.AddField(
            model_name="organization",
            name="is_being_deleted",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
