"""Turns the confirmed lines of a suggested mapping into steps for the page's editors. It saves nothing."""

import json
from collections.abc import Container

from django.http import Http404, HttpRequest, JsonResponse

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin
from imports.projects.dry_runs import ProjectDryRun
from transformations import ConfigError
from transformations.options.parsing import parse, parse_json
from transformations.suggest.accept import Choices, Json, accept


def accepted_steps(admin: ScopedAdmin, request: HttpRequest, pk: int) -> JsonResponse:
    job = admin.get_or_404(request, pk, Ability.CONFIGURE)
    if job.kind != ProjectDryRun.kind or "suggestions" not in job.report:
        raise Http404
    try:
        choices = parse(Choices, {"choices": parse_json(request.POST.get("choices", ""))}).choices
        accepted = accept(job.plan["steps"], job.report["suggestions"], choices)
    except ConfigError as error:
        return JsonResponse({"errors": [str(problem) for problem in error.problems]})
    changes = changed_steps(job.plan["steps"], accepted.steps, accepted.added)
    return JsonResponse({"changes": changes, "number": accepted.position + 1, "note": accepted.note})


def changed_steps(before: list[Json], after: list[Json], added: Container[int]) -> list[Json]:
    """For putSteps() on the page."""
    kept = iter(before)
    return [
        # As text, since a browser's JSON would turn 2.0 into 2.
        {
            "position": position,
            "is_new": position in added,
            "type": step["type"],
            "params": json.dumps({key: step[key] for key in step if key != "type"}, ensure_ascii=False),
        }
        for position, step in enumerate(after)
        if position in added or step != next(kept)
    ]
