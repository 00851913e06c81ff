"""Wording about XML files."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "xml_needs_format": _(
        "An XML file can only be read with an input format that fits it. Add one under Files > Input formats."
    ),
    "xml_needs_format.none_fits": _("XML needs an input format, and none fits. {reasons:all}"),
    "fits.records": _("The file has records at {paths:list}."),
    "fits.marked_records": _("The file has records at {paths:list}, with {marks:list}."),
    "misfit.no_record": _("no record is at {paths:list}; the document element is {top:q}"),
    "misfit.path": _('no record has "{path}"'),  # in full, since a sender's name is at its end
    "no_records": _("No record is at {paths:list}."),
    "path_not_found": _("The path {path:q} finds nothing in any record."),
    "the_xml_file": _("The XML file"),
    "xml_is_empty": _("The XML file is empty."),
    "xml_malformed": _("The XML is malformed at line {line}: {cause}. Ask for a corrected file."),
    "xml_too_deep": _("At line {line} the XML is nested deeper than the limit of {limit} levels."),
    "xml_too_many_attributes": _("An element {name:q} has more than the limit of {limit:,} attributes."),
    "xml_entities_too_large": _(
        "At line {line} the XML's entities expand past the limit of five times its size. "
        "Ask for a file without entities."
    ),
    "xml_value_too_long": _(
        "At line {line} the XML holds a value of over 10 MB. Ask for a file without embedded documents."
    ),
    "xml_records_in_entity": _(
        "The entity {name:q} in the DOCTYPE holds records. Ask for a file with them written out."
    ),
    "xml_path_takes_too_much": _(
        "The path {path:q} of the record at line {line} reaches more than {limit:,} elements before it. "
        "Narrow the path, or read those elements as a second source with a join."
    ),
    "xml_test_passed_late": _(
        "The format picks groups by their {name:q}. The one at line {line} fits, but an earlier one in its group "
        "does not, and records stand between them. Read the records without that test, and filter them in a step."
    ),
    "xml_too_many_rows": _(
        'The record at line {line} would become too many rows. Use "repeat": "rows" under one element only.'
    ),
    "xml_option.tag": _('{text:q} is not a tag. Give one tag for each entry; "/" and ".." come first, "@name" last.'),
    "xml_option.test": _("{text:q} is not a test. Use one of [@a='v'], [not(@a)] and [CHILD='v']."),
    "xml_option.leaves_record": _('".." and "/" can only start the path of a column.'),
    "xml_option.root_climbs": _('".." can only start the path of a column.'),
    "xml_option.root_end": _("A root path ends at the tag of an element."),
    "xml_option.value_from": _('"value_from" belongs to a pivot, with "name_from". Otherwise use "path".'),
    "xml_option.pivot_path": _("A pivot's path ends at an element inside the record."),
    "xml_option.sum": _('Tags can be put together with "+" only in the path of a column.'),
    "xml_option.picks": _('"per", "otherwise", "values" and "+" go with no pivot, and need "per" to make rows.'),
    "xml_option.per": _("The path does not lead through an element {name:q} inside the record."),
    "xml_option.name_prefix": _('"name_prefix" belongs to a pivot, with "name_from". Otherwise use "name".'),
    "xml_option.repeat_rows": _("Only a plain value inside the record can repeat as rows."),
}
