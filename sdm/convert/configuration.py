"""Builds a Plan from the JSON files that `convert` is given."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import Any

from transformations import ConfigError, Plan
from transformations.messages.errors import JsonPath, Problem
from transformations.options.formats import file_type_of
from transformations.options.parsing import parse_json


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
        plan["list_import"] = {"list_type": arguments.list_type, "config": config}
    file_type = arguments.output.suffix.lower().lstrip(".") if arguments.output else "csv"
    params = load(arguments.output_params, "outputs", 0, "params") if arguments.output_params else {}
    plan["outputs"] = [{"name": "output", "file_type": file_type, "params": params}]
    try:
        return Plan.parse(plan)
    except ConfigError as error:
        raise WrongCall("\n".join(_in_its_file(problem, files) for problem in error.problems)) from None


def _in_its_file(problem: Problem, files: dict[JsonPath, Path]) -> str:
    place = max((place for place in files if problem.path[: len(place)] == place), key=len, default=None)
    if place is None:
        return problem.message
    return f"{files[place]}: {Problem(problem.path[len(place) :], problem.message)}"
