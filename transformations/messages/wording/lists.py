"""Wording about lists: their configurations, deliveries and versions."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    # The configuration
    "stage.query": _("Query"),
    "stage.mappings": _("Column mappings"),
    "stage.defaults": _("Defaults"),
    "stage.target": _("Columns and key"),
    "transformer.not_a_column": _("{name:q} is not a column of {kind} lists. {suggestion}"),
    "transformer.delimiter": _("The delimiter must differ from the quote and escape characters."),
    "transformer.key_without_join": _('Key columns belong to a join. Set "how" to left, right, inner or outer.'),
    "transformer.range": _('Give "min", "max" or both, with "min" not above "max".'),
    "transformer.one_function": _("Give exactly one function for each entry, so that their order is clear."),
    "transformer.argument": _("This function needs its argument."),
    "transformer.two_readers": _('With "input_format", set the separator and encoding there.'),
    "transformer.beside_script": _("With a script, only the file name patterns and reader parameters may be set."),
    "transformer.script_merges": _("The script merges the files."),
    "transformer.no_script": _("There is no import script {name:q}. {suggestion}"),
    "transformer.no_scripts": _("There is no import script {name:q}. None is installed."),
    "transformer.no_type": _("There is no list type {name:q}. {suggestion}"),
    "transformer.needs_key": _("An upsert finds its records by their key. Name the key's columns."),
    "transformer.formats": _('A list import takes its format from "input_format".'),
    "transformer.folder": _("A pattern is a file's name, without a folder."),
    "transformer.star_and_date": _(
        "* and date placeholders cannot be combined. Use one of them, or re: and a regular expression."
    ),
    "answer_has_no_place.part": _("The format has no place for an answer that is about {part:q} alone."),
    "answer_has_no_place": _("A Transformer Configuration has no place for the option {option:q}."),
    # Reading a delivery
    "one_file_only": _("A project reads one file at a time."),
    "files_to_join": _("This list is joined from {count} files. Deliver them together."),
    "in_file": _("File {file:q}: {refusal}"),
    "fewer_files": _("The list has {expected} file name patterns, but this delivery has {count} {count:file/files}."),
    "fewer_files.question": _(
        "The list has {expected} file name patterns, but this delivery has {count} {count:file/files}. "
        "Is it the whole list all the same?"
    ),
    "fewer_files.accept": _("Yes, remove the records that it does not have"),
    "column_missing_in_file": _("File {file:q} lacks {names:list}, so its rows are empty there."),
    "column_missing_in_file.question": _(
        "File {file:q} lacks {names:list}, which another file of the delivery has. Are its rows to be empty there?"
    ),
    "column_missing_in_file.accept": _("Yes, leave those cells empty"),
    "incomplete_delivery": _("{gap} The configuration refuses such a delivery."),
    "incomplete_delivery.refuse": _("No, refuse such a delivery"),
    "reader_parameters_ignored": _("The file reader parameters are for CSV files, and were ignored."),
    "xml_needs_input_format": _('An XML file can only be read with an "input_format" in the list\'s configuration.'),
    "unexpected_delimiter": _(
        "Unexpected delimiter: the configuration says {configured}, but the file uses {used}. "
        "Change the delimiter, or unset it."
    ),
    "script": _("The import script {name:q} made {made:,} rows from the files' {given:,}."),
    "script.failed": _("The import script {name:q} cannot use these files: {kind} {error:q}."),
    "script.result": _("The script's result"),
    # The list's columns and key
    "foreign_columns": _(
        "The file has columns that the list does not: {names:list}. "
        "Add column mappings, or name the columns as the list does. {suggestion}"
    ),
    "columns_left_out": _("The list has no place for {names:list}, which only the steps used."),
    "key_not_mapped": _("Records are found by their key, and the delivery lacks {names:list}. Map it."),
    "key_not_mapped.kept": _("The delivery lacks {names:list}, so its records have no key."),
    "empty_key.rejected": _("{count:Column/Columns} {names:list}: the key is empty, so the row names no record."),
    "shared_key": _("{count:Column/Columns} {names:list}: {value} is also the key of {other}, with other values."),
    "shared_key.kept": _("Rows that have the same {names:list} but other values were all kept."),
    "held.loses_columns": _("The list has values in {names:list}, and this delivery would leave no record with one."),
    "held.renamed_columns": _(
        "The delivery brings {new}, which the list does not have, and lacks {lacking}. If a column was renamed, "
        "its old values would stay in use. Map the new name to the old one, or accept it as another column."
    ),
    "held.unclear_rows": _(
        "Some records have several rows with different values, such as an article's units, and the delivery does not "
        "say which it means. It would overwrite {rows:,} such {rows:row/rows}."
    ),
    "held.variants": _(
        "The update names {code:q}, which the list does not have, but the codes of some records start with it. "
        "If those are its variants, they would stay as they are. A supplier's catalogue keeps variants up to date."
    ),
    "held.update_overtakes": _("This update was ready before an earlier delivery. Accept it once that one has ended."),
    "update_needs_key": _("The file is an update, and the list has no key from the file by which to find its records."),
    "held.corrected": _("{now} Before its rows were corrected, it was held for this reason: {before}"),
    "corrected_too_late": _(
        "The list has moved on since this delivery, so its corrections cannot be published. "
        "Correct the file, and import it again."
    ),
    "corrected_would_be_held": _("The corrected delivery was not published. {reason}"),
    # Lists that steps read
    "no_such_list": _("There is no list {list:q} to look up. {suggestion}"),
    "empty_list": _("The list {list:q} has no records to look up. Import a file into it first."),
    "looked_up_list_deleted": _("The list {list:q}, in which this job looks up values, has been deleted."),
    "row_not_rejected": _("This row is no longer among the rejected rows."),
}
