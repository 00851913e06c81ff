"""Trains once for each version of an organization's examples, and deletes the classifiers that no job needs."""

from datetime import timedelta
from typing import TYPE_CHECKING

from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils import timezone

from imports.classification.models import Lesson, StoredClassifier
from imports.files import storage
from imports.jobs.models import UNFINISHED, Status
from transformations.classification.examples import Examples
from transformations.classification.tutor import Tick

if TYPE_CHECKING:
    from transformations.classification.classifier import Classifier

KEPT_UNUSED = timedelta(days=2)


def classifier_for(organization_id: int, examples: Examples, tick: Tick) -> StoredClassifier:
    from transformations.classification.classifier import Classifier

    key = {"organization_id": organization_id, "digest": examples.digest}
    if not StoredClassifier.objects.filter(**key).update(used_at=timezone.now()):
        delete_unused_classifiers(organization_id)
        with storage.workspace() as local:
            with (local / "classifier").open("wb") as file:
                Classifier.trained(examples, tick).save(file)
            storage.move_in(local / "classifier", StoredClassifier(**key).file_name)
    return StoredClassifier.objects.get_or_create(**key, defaults={"categories": examples.category_names})[0]


def load(stored: StoredClassifier) -> "Classifier":
    from transformations.classification.classifier import Classifier

    with default_storage.open(stored.file_name) as file:
        return Classifier.load(file)


def delete_unused_classifiers(organization_id: int) -> None:
    """A job that has lost its classifier gives its rows the categories that it placed."""
    is_open = Q(job__status__in=UNFINISHED) | Q(job__status=Status.REVIEW, job__is_settled=False)
    needed = Lesson.objects.filter(is_open, classifier__organization=organization_id).values("classifier")
    old = StoredClassifier.objects.filter(organization=organization_id, used_at__lt=timezone.now() - KEPT_UNUSED)
    old.exclude(pk__in=needed).delete()
