"""The arguments of `convert`."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

OUTPUT_TYPES = (".csv", ".xlsx", ".jsonl", ".parquet")


def parse_arguments(argv: list[str]) -> Namespace:
    parser = ArgumentParser(
        prog="sdm convert",
        description="Turn a supplier's file into a clean table.",
        epilog="Exit status: 0 done, 1 file refused, 2 wrong configuration or call, 3 done with rejected rows.",
    )
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="a workbook, a CSV, XML or JSON file, or an archive; several only for a list",
    )
    add("--format", action="append", default=[], type=Path, metavar="F.json", help="an input format; tried in order")
    add("--steps", type=Path, metavar="S.json", help="a JSON list of steps")
    add("--transformer", type=Path, metavar="T.json", help="a list's Transformer Configuration")
    add("--list-type", metavar="TYPE", help="the list's type, such as articles")
    add("--key", action="append", default=[], metavar="COLUMN", help="a column of the list's key; repeat it for more")
    add("--mode", choices=("replace", "upsert"), help="how the list takes the delivery; an upsert needs clear keys")
    add("--reference", action="append", default=[], type=_pair, metavar="NAME=FILE", help="a list that a step reads")
    add("--answer", action="append", default=[], type=_pair, metavar="OPTION=VALUE", help="the answer to a question")
    add("-o", "--output", type=Path, metavar="OUT", help=f"{', '.join(OUTPUT_TYPES)}; CSV on standard output if unset")
    add("--output-params", type=Path, metavar="P.json", help="the output's columns, separator, encoding and so on")
    add("--rejects", type=Path, metavar="R.csv", help="where the rejected rows go: .csv or .xlsx")
    add("--report", type=Path, metavar="R.json", help="where the counts and notices go")
    arguments = parser.parse_intermixed_args(argv)

    if bool(arguments.transformer) != bool(arguments.list_type):
        parser.error("--transformer and --list-type go together")
    if arguments.transformer and arguments.format:
        parser.error("--transformer takes the place of --format")
    if (arguments.key or arguments.mode) and not arguments.transformer:
        parser.error("--key and --mode go with --transformer")
    arguments.reference = {name: Path(path) for name, path in arguments.reference}
    if len(arguments.files) > 1 and not arguments.transformer and not _is_one_set(arguments.files):
        parser.error("give one file, or a DATANORM set; several can only be merged with --transformer")
    if arguments.output and not arguments.output.name.lower().removesuffix(".zip").endswith(OUTPUT_TYPES):
        parser.error(f"the output's name must end in one of {', '.join(OUTPUT_TYPES)}")
    _check_paths(parser, arguments)
    return arguments


def _pair(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not (name and sign):
        raise ArgumentTypeError(f"{text} must be a name and a value, with = between them")
    return name, value


def _is_one_set(paths: list[Path]) -> bool:
    from transformations import InputFile, Limits
    from transformations.readers.datanorm.sets import gathered

    return all(path.is_file() for path in paths) and len(gathered([*map(InputFile, paths)], Limits())) == 1


def _check_paths(parser: ArgumentParser, arguments: Namespace) -> None:
    tables = [*arguments.files, *arguments.reference.values()]
    read = [*tables, *arguments.format, arguments.steps, arguments.transformer, arguments.output_params]
    for path in tables:
        if not path.is_file():
            parser.error(f"there is no file {path}")
    taken = {path.resolve() for path in read if path}
    for path in filter(None, (arguments.output, arguments.rejects, arguments.report)):
        if path.is_dir() or not path.resolve().parent.is_dir():
            parser.error(f"cannot write {path}: it is a folder, or its folder does not exist")
        if path.resolve() in taken and not path.is_char_device():
            parser.error(f"{path} would overwrite another file of this call")
        taken.add(path.resolve())
