"""A supplier's settings."""

from django.contrib import admin

from imports.configuration.history.admin import HistoryAdmin
from imports.suppliers.history import SUPPLIERS
from imports.suppliers.models import Supplier


@admin.register(Supplier)
class SupplierAdmin(HistoryAdmin):
    documents = SUPPLIERS
    fields = ["name", "organization", "project", "email", "contact", "language", "mode", "expected_every_days"]
    list_display = ["name", "organization", "project"]
    list_filter = ["organization"]
    search_fields = ["name"]
