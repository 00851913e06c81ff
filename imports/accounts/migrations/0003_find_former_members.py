from django.db import migrations

DELETION = 3


def find_former_members(apps, schema_editor):
    """Earlier removals are only in the admin's log, each as "USER in ORGANIZATION"."""
    removals = apps.get_model("admin", "LogEntry").objects.filter(
        action_flag=DELETION, content_type__app_label="accounts", content_type__model="membership"
    )
    for removal in removals:
        username, _, name = removal.object_repr.partition(" in ")
        users = apps.get_model("accounts", "User").objects.filter(date_joined__lte=removal.action_time)
        if user := users.filter(username=username).first():
            user.former_organizations.add(*apps.get_model("accounts", "Organization").objects.filter(name=name))


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_members_and_notices"),
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]

    operations = [migrations.RunPython(find_former_members, migrations.RunPython.noop)]
