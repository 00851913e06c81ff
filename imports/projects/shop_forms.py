"""Short forms that assign a project's fields to the columns of a ready-made output format."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.configuration.steps import steps_of
from imports.files.models import OutputFormat
from imports.projects.models import Project
from transformations.options.shops import NEEDED_COLUMNS
from transformations.suggest.shop_fields import CODES, COLUMNS, ProjectFields

Json = dict[str, Any]
SYSTEMS = {
    "shopify": "Shopify",
    "woocommerce": "WooCommerce",
    "akeneo": "Akeneo",
    "jsonl": gettext_lazy("JSON Lines with types"),
    "parquet": gettext_lazy("Parquet with types"),
}


class TypedForm(forms.Form):
    name = OutputFormat._meta.get_field("name").formfield(label=gettext_lazy("Name"))

    def __init__(self, project: Project, system: str, data: Any = None) -> None:
        super().__init__(data, initial={"name": SYSTEMS[system]}, label_suffix="")
        self.project, self.system = project, system
        self.sections: dict[str, list[forms.BoundField]] = {}

    def formats(self) -> list[OutputFormat]:
        return [self.new_format(self.cleaned_data["name"], self.system, {"typed": True})]

    def new_format(self, name: str, file_type: str, params: Json) -> OutputFormat:
        return OutputFormat(organization=self.project.organization, name=name, file_type=file_type, params=params)


class ShopForm(TypedForm):
    def __init__(self, project: Project, system: str, data: Any = None) -> None:
        super().__init__(project, system, data)
        self.known = known = ProjectFields(steps_of(project))
        self.choices = [(field.name, field.name) for field in known.fields]
        self.add_columns()
        variants, help_text = _("Variants"), _("The code that the variants of one product share.")
        self.add(variants, "parent", self.choice(_("Parent code"), known.parent, help_text=help_text))
        self.add(variants, "axes", self.ticks(_("Variants differ in"), known.axes))
        help_text = _("A cell may hold several, with | between them.")
        self.add(_("Pictures"), "pictures", self.ticks(_("Fields with pictures"), known.meaning("image"), help_text))
        if system != "akeneo":
            help_text = _("For delivered pictures: the web address at which you put the bundle's folder of pictures.")
            address = forms.URLField(
                label=_("Picture address"), required=False, help_text=help_text, assume_scheme="https"
            )
            self.add(_("Pictures"), "picture_address", address)

    def add_columns(self) -> None:
        for number, (name, meanings) in enumerate(COLUMNS[self.system].items()):
            field = self.choice(name, self.known.first(*meanings), required=name in NEEDED_COLUMNS[self.system])
            self.add(_("Columns"), f"column{number}", field)

    def add(self, section: str, key: str, field: forms.Field) -> None:
        self.fields[key] = field
        self.sections.setdefault(section, []).append(self[key])

    def choice(self, label: str, initial: str, *, required: bool = False, help_text: str = "") -> forms.Field:
        choices = [("", _("Choose a field") if required else _("None")), *self.choices]
        return forms.ChoiceField(label=label, choices=choices, initial=initial, required=required, help_text=help_text)

    def ticks(self, label: str, initial: list[str], help_text: str = "") -> forms.Field:
        widget = forms.CheckboxSelectMultiple({"class": "sdm-ticks"})
        return forms.MultipleChoiceField(
            label=label, choices=self.choices, initial=initial, required=False, widget=widget, help_text=help_text
        )

    def clean(self) -> None:
        if self.cleaned_data.get("parent") and not self.cleaned_data.get("axes"):
            self.add_error("axes", _("Variants need at least one field in which they differ."))

    def columns(self) -> list[Json]:
        chosen = ((name, self.cleaned_data[f"column{number}"]) for number, name in enumerate(COLUMNS[self.system]))
        return [{"name": name, "from": source} for name, source in chosen if source]

    def axis_name(self, source: str) -> str:
        return source[:1].upper() + source[1:].replace("_", " ")

    def layout(self, **more: Any) -> Json:
        given = self.cleaned_data
        axes = [{"name": self.axis_name(source), "from": source} for source in given["axes"]]
        layout = {"system": self.system, "parent": given["parent"], "axes": axes, "pictures": given["pictures"], **more}
        layout["picture_address"] = given.get("picture_address")
        return {key: value for key, value in layout.items() if value}

    def formats(self) -> list[OutputFormat]:
        return [self.new_format(self.cleaned_data["name"], "csv", {"columns": self.columns(), "shop": self.layout()})]


class AkeneoForm(ShopForm):
    """Akeneo's columns are the user's own attributes, so each field gets a code, and not each column a field."""

    def __init__(self, project: Project, system: str, data: Any = None) -> None:
        super().__init__(project, system, data)
        variants, pictures = _("Variants"), self.known.meaning("image")
        self.add(variants, "shared", self.ticks(_("Variants share"), self.known.shared))
        help_text = _("Its code in Akeneo. The parents go into a second file, of product models, to import first.")
        self.add(variants, "family_variant", self.text(_("Family variant"), help_text=help_text))
        help_text = _("One code for each picture that an article may have, with commas between them.")
        codes = ", ".join(f"image_{n}" if n > 1 else "image" for n in range(1, len(pictures) + 1))
        self.add(_("Pictures"), "picture_attributes", self.text(_("Attributes for pictures"), codes, help_text))

    def add_columns(self) -> None:
        help_text = _("The field by which Akeneo knows a product.")
        self.add(
            _("Product"),
            "identifier",
            self.choice(_("Identifier"), self.known.first(*CODES), required=True, help_text=help_text),
        )
        self.add(_("Product"), "family", self.text(_("Family"), help_text=_("Its code in Akeneo, for all products.")))
        section = _("Each field's column in Akeneo, such as name-en_US or price-EUR. Empty ones are left out.")
        for field in self.known.fields:
            self.add(section, f"column-{field.name}", self.text(field.name, self.known.akeneo_column(field)))

    def text(self, label: str, initial: str = "", help_text: str = "") -> forms.Field:
        return forms.CharField(label=label, initial=initial, required=False, help_text=help_text, max_length=1000)

    def code_of(self, source: str) -> str:
        return self.cleaned_data.get(f"column-{source}", "")

    axis_name = code_of

    def clean(self) -> None:
        super().clean()
        given = self.cleaned_data
        for source in {*filter(None, [given.get("identifier")]), *given.get("axes", []), *given.get("shared", [])}:
            if not self.code_of(source):
                self.add_error(f"column-{source}", _("This field is used, so it needs a column."))
        if given.get("parent") and not given.get("family_variant"):
            self.add_error("family_variant", _("Akeneo needs this for variants."))
        if given.get("pictures") and not given.get("picture_attributes"):
            self.add_error("picture_attributes", _("Name the attributes that take the pictures."))

    def formats(self) -> list[OutputFormat]:
        given = self.cleaned_data
        sources = dict.fromkeys([given["identifier"], *(field.name for field in self.known.fields)])
        columns = [{"name": self.code_of(source), "from": source} for source in sources if self.code_of(source)]
        several = [self.code_of(field.name) for field in self.known.fields if field.options.get("multiple")]
        codes = given["picture_attributes"].replace(",", " ").split()
        layout = self.layout(multiple=list(filter(None, several)), family=given["family"], picture_attributes=codes)
        made = [self.new_format(given["name"], "csv", {"separator": ";", "columns": columns, "shop": layout})]
        if given["parent"]:
            layout = layout | {"system": "akeneo_models", "family": given["family_variant"], "pictures": []}
            shared = [column for column in columns if column["from"] in given["shared"]]
            made.append(
                self.new_format(f"{given['name']} models", "csv", {"separator": ";", "columns": shared, "shop": layout})
            )
        return made


FORMS: dict[str, type[TypedForm]] = {"shopify": ShopForm, "woocommerce": ShopForm, "akeneo": AkeneoForm}
