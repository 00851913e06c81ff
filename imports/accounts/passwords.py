"""First passwords: random, shown once, and never a default."""

from django.utils.crypto import get_random_string

from imports.accounts.models import User

UNMISTAKABLE_CHARACTERS = "abcdefghjkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789"


def save_with_random_password(user: User) -> str:
    password = get_random_string(16, UNMISTAKABLE_CHARACTERS)
    user.set_password(password)
    user.full_clean()
    user.save()
    return password
