"""Wording about steps and expressions."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    # The run and its plan
    "stage.reading": _("Reading"),
    "stage.answers": _("Answers"),
    "stage.step": _("Step {number}: {type}"),
    "step_type.mapping": _("mapping"),
    "step_type.normalization": _("normalization"),
    "step_type.extraction": _("extraction"),
    "step_type.compute": _("compute"),
    "step_type.filter": _("filter"),
    "step_type.deduplicate": _("deduplicate"),
    "step_type.lookup": _("lookup"),
    "the_table": _("The table"),
    "no_rows": _("The file has a header, but no rows."),
    "no_columns": _("The result has no columns: the file is empty, or none of its columns is taken."),
    "column_too_large": _("One column holds over 2 GB of text. Split the file."),
    "output_name": _("An output's name becomes a file name: keep it short, and without slashes."),
    "unknown_answer": _("No question is answered by the option {option:q}. {suggestion}"),
    "wrong_answer": _("The answer {value:q} does not suit the option {option:q}. {problem}"),
    # Compute and filter
    "nothing_to_compute": _("Give at least one field to compute."),
    "needed_by.expression": _("The expression {expression:q}"),
    "filtered": _("Rows were filtered out by the test {expression:q}."),
    # Duplicates
    "needed_by.key": _("The search for duplicates"),
    "empty_key": _("Rows with an empty {names:list} were kept."),
    "repeated_key": _("{count:Column/Columns} {names:list}: {value} repeats {other}, with other values."),
    "repeated_key.value": _("the value"),
    "repeated_key.other": _("another row"),
    "duplicate_rows": _("Rows that repeat an earlier row exactly were removed."),
    "duplicate_rows.by_key": _("Rows with the same {names:list} as an earlier row were removed."),
    "duplicates_differed": _(
        "Of the rows with the same {names:list}, the first was kept, as configured. These others differed from it."
    ),
    # Lookups
    "needed_by.lookup": _("The lookup in list {list:q}"),
    "missing_list": _("A step reads the list {list:q}, which was not given."),
    "unreadable_list": _("The list in {file:q} cannot be used. {reason}"),
    "missing_list_column": _("The list {list:q} has no column {name:q}; {instead}."),
    "lookup_overwrites": _(
        "The lookup would overwrite column {name:q}. Rename or drop that column in an earlier step."
    ),
    "not_in_list": _("{count:Column/Columns} {names:list}: {value} is not in the list {list:q}."),
    "not_in_list.empty": _("{count:Column/Columns} {names:list}: there is no value to look up in the list {list:q}."),
    "not_in_list.kept": _("Rows whose {names:list} is not in the list {list:q} were kept."),
    "several_in_list": _(
        "{count:Column/Columns} {names:list}: {value} has several records in the list {list:q}, and they differ."
    ),
    "filtered.not_in_list": _("Rows whose {names:list} is not in the list {list:q} were filtered out."),
    "filtered.in_list": _("Rows whose {names:list} is in the list {list:q} were filtered out."),
    # Expressions
    "expression.too_long": _("An expression may have at most {most:,} characters."),
    "expression.too_many_parts": _("An expression may have at most {most:,} parts. Test many values with in [...]."),
    "expression.too_deep": _("An expression may be nested at most {most} deep."),
    "expression.not_a_test": _("A test is needed here, such as Status == 'active'."),
    "expression.unreadable": _("Cannot read {rest:q}, at character {position}."),
    "expression.open_quote": _("Cannot read {rest:q}, at character {position}. A quote is not closed."),
    "expression.decimal_comma": _(
        "Write {whole},{fraction} with a point, as {whole}.{fraction}. For two values, put a space after the comma."
    ),
    "expression.single_equals": _("Cannot read {rest:q}, at character {position}. Compare with ==."),
    "expression.method_option": _(
        "Cannot read {rest:q}, at character {position}. "
        "Methods take one text and no options; (?i) in a regex ignores case."
    ),
    "expression.unexpected": _("Expected {wanted} at character {position}, but found {found:q}."),
    "expression.unexpected_end": _("Expected {wanted} at character {position}, but the expression ends."),
    "expression.symbol": "{symbol:q}",
    "expression.operator": _("an operator or the end (put a name with spaces in `backticks`)"),
    "expression.operand": _("a column, a text or a number"),
    "expression.method": _("a method's name"),
    "expression.no_function": _("There is no function {name:q}. {suggestion}"),
    "expression.arguments": _("{name}() takes {count} {count:argument/arguments}."),
    "expression.argument_range": _("{name}() takes {fewest} to {most} arguments."),
    "expression.decimals": _("The second argument of round() is a number of decimals from 0 to 15."),
    "expression.no_method": _("{name:q} is not part of the expression language. {suggestion}"),
    "expression.write": _("Write {spelling}."),
    "expression.takes_text": _(".{name}() takes one text in quotes."),
    "expression.takes_nothing": _(".{name}() takes no argument."),
    "expression.empty_braces": _("{text:q} has empty braces. Put a column's name between them."),
}
