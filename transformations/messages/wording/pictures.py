"""Wording about pictures and their links."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "step_type.pictures": _("pictures"),
    "step_type.link_check": _("link check"),
    "pictures_option": _("Give either the columns that name the files, or the column that they are named after."),
    "needed_by.pictures": _("The step that matches pictures"),
    "needed_by.link_check": _("The link check"),
    "pictures_overwrite": _("The table already has a column {name:q}. Give the pictures' column another name."),
    "missing_picture": _("Column {name:q}: the picture {value} was not delivered. Send it in a ZIP with the table."),
    "missing_picture.of_article": _(
        "Column {name:q}: no picture is named after {value}. Send one in a ZIP with the table."
    ),
    "missing_pictures": _("Pictures that rows name were never delivered, and are left out of column {name:q}."),
    "missing_pictures.of_articles": _("No picture is named after the {name:q} of these rows."),
    "unclear_picture": _("Column {name:q}: several different pictures are named {value}. Add the folder to the name."),
    "unused_pictures": _("Pictures were delivered that belong to no row of the output."),
    "broken_link": _("The server answers with the error {status}."),
    "broken_link.page": _("The link leads to a web page, and not to a picture."),
    "picture_gone": _("The picture {name:q} is no longer stored. Have it delivered again."),
}
