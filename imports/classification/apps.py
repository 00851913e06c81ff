"""Gives each run of a classification step its tutor."""

from django.apps import AppConfig


class ClassificationConfig(AppConfig):
    name = "imports.classification"

    def ready(self) -> None:
        from imports.classification.models import Assignment
        from imports.classification.tutoring import tutored
        from imports.masterdata.references import FURTHER_REFERENCES
        from imports.suppliers.onboarding.from_project import ABOUT_ARTICLES

        FURTHER_REFERENCES.append(tutored)
        ABOUT_ARTICLES.append(Assignment)
