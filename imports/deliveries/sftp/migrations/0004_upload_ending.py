from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sftp", "0003_coded_messages"),
    ]

    operations = [
        migrations.AddField(
            model_name="delivery",
            name="ending",
            field=models.CharField(
                blank=True, choices=[("announced", "As Announced"), ("block", "Full Block")], max_length=10
            ),
        ),
    ]
