"""The versions of lists and suppliers as JSON."""

from rest_framework import serializers

from imports.masterdata.models import ListVersion
from imports.masterdata.versioned import Version


class VersionSerializer(serializers.ModelSerializer):
    number = serializers.IntegerField(read_only=True, allow_null=True, help_text="Null while the version is held.")
    live = serializers.SerializerMethodField()
    job = serializers.SerializerMethodField()

    class Meta:
        model = ListVersion  # a supplier's has the same fields
        fields = read_only_fields = [
            *("number", "live", "job", "records", "added", "changed", "removed", "unchanged"),
            *("held_because", "published_at", "restored_at"),
        ]

    def get_live(self, version: Version) -> bool:
        return bool(version.owner.live_id == version.pk)

    def get_job(self, version: Version) -> int:
        return version.job_id or version.submission
