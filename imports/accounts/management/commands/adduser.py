"""`adduser`: gives a user a role in an organization, creating either if it is new."""

from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection, transaction

from imports.accounts.models import ApiToken, Membership, Organization, Role, User
from imports.accounts.passwords import save_with_random_password
from imports.accounts.tokens import issue


class Command(BaseCommand):
    help = "Give a user a role in an organization. A new user gets a random password, which is printed once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--organization", required=True, help="its name; created if it is new")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--token", action="store_true", help="also print a new API token, as the last line")

    def handle(self, *args: Any, name: str, organization: str, role: str, token: bool, **options: Any) -> None:
        if User._meta.db_table not in connection.introspection.table_names():
            call_command("migrate", verbosity=0)  # it may be the first command ever run
        try:
            member, password = self._add(name, organization, role)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        self.stdout.write(f"{name} has the role {role} in {organization}.")
        if password:
            self.stdout.write(f"Password: {password}")
        if token:
            secret = issue(ApiToken(user=member.user, organization=member.organization, name="Made by adduser"))
            self.stdout.write(f"API token, shown only this once:\n{secret}")

    @transaction.atomic
    def _add(self, name: str, organization_name: str, role: str) -> tuple[Membership, str | None]:
        organization = Organization.objects.filter(name=organization_name).first()
        if organization is None:
            organization = Organization(name=organization_name)
            organization.full_clean()
            organization.save()
        user = User.objects.filter(username=name).first() or User(username=name)
        password = None if user.pk else save_with_random_password(user)
        member, _ = Membership.objects.update_or_create(user=user, organization=organization, defaults={"role": role})
        return member, password
