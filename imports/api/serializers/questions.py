"""A job's questions, and the answers that a program gives."""

from typing import Any

from rest_framework import serializers

from imports.api.serializers.strict import JsonText, Options, Strict
from transformations.messages.errors import Invalid
from transformations.options.answers import GivenAnswer
from transformations.options.checked_answers import answer_to, checked_answer


class AnswerSerializer(serializers.Serializer):
    value = serializers.JSONField(help_text="For the question's option.")
    label = serializers.CharField()
    shows = serializers.ListField(child=serializers.CharField(), help_text="The file's own values, read this way.")


class QuestionSerializer(serializers.Serializer):
    id = serializers.CharField(help_text="The option, and after a colon the sheet, file or field.")
    code = serializers.CharField()
    message = serializers.CharField()
    option = serializers.CharField(help_text="The ordinary option that settles it.")
    scope = serializers.ChoiceField(["format", "field"])
    part = serializers.CharField(allow_blank=True)
    answers = AnswerSerializer(many=True)
    count = serializers.IntegerField(help_text="The rows concerned.")
    places = serializers.ListField(child=serializers.CharField())


class AnsweringSerializer(Strict):
    answers = Options(help_text="For each question's `id`, the `value` of one of its answers.")
    keep = serializers.BooleanField(default=False, help_text="Saves them as options, which takes a manager.")
    discard_corrections = serializers.BooleanField(default=False, help_text="Needed if the job has corrections.")


class AcceptQuery(serializers.Serializer):
    unanswered = serializers.BooleanField(default=False, help_text="Needed if the job has an open question.")


class AnswersBeforehand(JsonText):
    def __init__(self) -> None:
        super().__init__(required=False, help_text="A JSON object with a value for each question's `id`.")

    def to_internal_value(self, data: Any) -> Any:
        values = Options().to_internal_value(super().to_internal_value(data))
        try:
            return [checked_answer(GivenAnswer(**answer_to(name, value))) for name, value in values.items()]
        except Invalid as error:
            raise serializers.ValidationError(str(error)) from error
