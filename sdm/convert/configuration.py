"""Builds a Plan from the JSON files that `convert` is given."""

from __future__ import annotations

import re
import shlex
from argparse import Namespace
from pathlib import Path
from typing import Any

from transformations import ConfigError, InputFile, Limits, Plan, read_reference
from transformations.messages.errors import JsonPath, Problem
from transformations.messages.message import Message
from transformations.options.checked_answers import answer_to
from transformations.options.file_types import file_type_of
from transformations.options.parsing import parse_json
from transformations.table.reference import References


class WrongCall(Exception):
    pass


def load_plan(arguments: Namespace) -> Plan:
    files: dict[JsonPath, Path] = {}  # the part of the plan that each file fills, to name it in errors

    def load(path: Path, *place: str | int) -> Any:
        files[place] = path
        try:
            return parse_json(path.read_bytes())
        except ConfigError as error:
            raise WrongCall(f"{path}: {error}") from None

    plan: dict[str, Any] = {"formats": []}
    for number, path in enumerate(arguments.format):
        given = load(path, "formats", number)
        if isinstance(given, dict) and "params" in given:
            given = {"name": path.stem, "file_type": file_type_of(given["params"]), **given}
        else:
            given = {"name": path.stem, "file_type": file_type_of(given), "params": given}
            files["formats", number, "params"] = path
        plan["formats"].append(given)
    if arguments.steps:
        plan["steps"] = load(arguments.steps, "steps")
    if arguments.transformer:
        config = load(arguments.transformer, "list_import", "config")
        plan["list_import"] = {"list_type": arguments.list_type, "config": config, "key": arguments.key}
        plan["list_import"]["mode"] = arguments.mode or "replace"
    plan["answers"] = [_answer(*pair) for pair in arguments.answer]
    written = Path(arguments.output.name.lower() if arguments.output else "output.csv")
    table = written.with_suffix("") if written.suffix == ".zip" else written
    params = load(arguments.output_params, "outputs", 0, "params") if arguments.output_params else {}
    if isinstance(params, dict):
        params["with_pictures"] = table != written
    plan["outputs"] = [{"name": "output", "file_type": table.suffix.lstrip("."), "params": params}]
    try:
        return Plan.parse(plan)
    except ConfigError as error:
        raise WrongCall("\n".join(_in_its_file(problem, files) for problem in error.problems)) from None


def load_references(arguments: Namespace, plan: Plan, limits: Limits) -> References:
    for name in plan.needed_lists:
        if name not in arguments.reference:
            raise WrongCall(f"{Message('missing_list', list=name)} Add --reference {shlex.quote(f'{name}=FILE')}.")
    return {name: read_reference(InputFile(arguments.reference[name]), limits) for name in plan.needed_lists}


def _answer(question: str, text: str) -> dict[str, Any]:
    return answer_to(question, parse_json(text) if re.fullmatch("true|false|0|[1-9][0-9]{0,9}", text) else text)


def _in_its_file(problem: Problem, files: dict[JsonPath, Path]) -> str:
    place = max((place for place in files if problem.path[: len(place)] == place), key=len, default=None)
    if place is None:
        return problem.message
    return f"{files[place]}: {Problem(problem.path[len(place) :], problem.message)}"
