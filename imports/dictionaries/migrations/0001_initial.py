from django.db import migrations


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("masterdata", "0005_choices"),
    ]

    operations = [
        migrations.CreateModel(
            name="Dictionary",
            fields=[],
            options={
                "verbose_name": "dictionary",
                "verbose_name_plural": "unknown values",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("masterdata.masterdatalist",),
        ),
    ]
