"""An answer is one supplier's. Where a format reads everyone's files, it is kept in a copy that knows that supplier."""

from contextlib import closing
from typing import Any

from imports.files import storage
from imports.files.limits import configured_limits
from transformations import InputFile
from transformations.messages.report import Report
from transformations.options.file_types import FORMAT_PARAMS
from transformations.options.trade_formats import TradeParams
from transformations.ready_made import ready_made_formats

Json = dict[str, Any]


def is_shared(input_format: Json) -> bool:
    """Whether it fits any CSV file, or any file that follows a standard."""
    params = input_format["params"]
    if issubclass(FORMAT_PARAMS[input_format["file_type"]], TradeParams):
        return not params.get("sender")
    if input_format["file_type"] != "xml":
        return input_format["file_type"] == "csv" and not any(params.get("columns", ()))
    first = params["sources"][0]
    names_sender = any(each and each.get("identifies") and each["path"][0] == "/" for each in first.get("columns", ()))
    standards = [
        each["root_paths"] for ready in ready_made_formats().values() for each in ready["params"].get("sources", ())[:1]
    ]
    return first["root_paths"] in standards and not names_sender


def own_format(file: InputFile, shared: Json, report: Report) -> Json | None:
    """For a worker. None if nothing in the file tells its supplier from others."""
    # Imported here, so that web processes never load the workbook and XML libraries.
    from transformations.context import Context
    from transformations.options.formats import CsvParams
    from transformations.readers.csv_format import CsvReader
    from transformations.readers.match import OpenFile
    from transformations.readers.recognition import recognizing
    from transformations.readers.standard import StandardReader
    from transformations.suggest.formats.choices import XmlChoice
    from transformations.suggest.formats.sample import write_sample
    from transformations.suggest.formats.xml_format import Record
    from transformations.suggest.formats.xml_tree import outline

    limits, params = configured_limits(), shared["params"]
    if shared["file_type"] == "csv":
        with closing(OpenFile(file, limits)) as opened:
            head = CsvReader(opened.csv, limits).head(CsvParams.model_validate(params))
            header = head.best_layout(params.get("separator"), []).header.fields
        if params.get("has_header") is False:
            return None
        own = params | recognizing(header, "", Context(limits, report=report))
    elif shared["file_type"] != "xml":
        with closing(OpenFile(file, limits)) as opened:
            reader = opened.reader(shared["file_type"])
            own = (isinstance(reader, StandardReader) and reader.own_params(params)) or params
    else:
        with storage.workspace() as folder:
            sample = InputFile(folder / "sample", file.name)
            with closing(OpenFile(file, limits)) as opened:
                write_sample(opened.file, sample.path, limits, lambda label, fraction: None)
            own = Record(outline(sample, limits), XmlChoice()).for_this_sender(params)
    found = {"file_type": shared["file_type"], "params": own}
    return None if is_shared(found) else found
