"""Says whose a message is, and which of its files are the delivery. What is not certain gets a reason to wait."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from imports.deliveries.mail import senders
from imports.deliveries.mail.contents import Contents, may_hold_table
from imports.deliveries.mail.deciding import has_delivered_since
from imports.deliveries.mail.models import Kind, Mailbox, Rule
from imports.deliveries.name_patterns import fitting
from imports.suppliers.models import Supplier
from transformations.messages.message import Message

ON_THE_WAY = timedelta(hours=1)  # a stock file that is fetched meanwhile does not make a price list old


class Attribution(NamedTuple):
    supplier: Supplier | None  # with a reason, only a suggestion
    reason: Message | None = None
    files: Sequence[int] = ()  # places among the message's files, in the order of delivery


def is_confirmed(mailbox: Mailbox, contents: Contents) -> bool:
    is_ours = bool(mailbox.checked_by) and senders.checker_of(contents.results) == mailbox.checked_by.lower()
    return is_ours and senders.confirms(contents.results, contents.sender)


def attribute(mailbox: Mailbox, contents: Contents) -> Attribution:
    rules = _rules_of(mailbox.organization_id)
    addressed = [rule for rule in rules if rule.kind != Kind.SENDER and rule.address in contents.recipients]
    secret = [rule for rule in addressed if rule.kind == Kind.SECRET]
    by_sender = _by_sender(rules, contents.sender)
    known = {rule.supplier for rule in by_sender}
    deciding = secret or addressed or by_sender
    suppliers = _narrowed(deciding, contents)
    supplier = suppliers[0] if len(suppliers) == 1 else None

    if contents.is_too_large or contents.is_damaged:
        return Attribution(supplier, Message("mail_waits.too_large" if contents.is_too_large else "mail_waits.damaged"))
    if contents.is_forwarded and not secret:
        first = _narrowed(_by_sender(rules, contents.first_sender), contents)
        return Attribution(first[0] if len(first) == 1 else supplier, Message("mail_waits.forwarded"))
    if not suppliers:
        return Attribution(None, Message("mail_waits.unknown"))
    if not supplier:
        return Attribution(None, Message("mail_waits.shared", suppliers=[each.name for each in suppliers]))
    if known and supplier not in known:
        return Attribution(None, Message("mail_waits.other_sender", supplier=supplier.name))
    if not secret and not known:
        return Attribution(supplier, Message("mail_waits.new_sender", supplier=supplier.name))
    if not secret and not is_confirmed(mailbox, contents):
        return Attribution(supplier, _why_unconfirmed(mailbox, contents))
    if has_delivered_since(supplier, contents.sent_at, ON_THE_WAY):
        return Attribution(supplier, Message("mail_waits.older", supplier=supplier.name))
    return _with_files(supplier, [rule for rule in addressed + by_sender if rule.supplier == supplier], contents)


def _rules_of(organization_id: int) -> list[Rule]:
    """A supplier's own e-mail address needs no rule."""
    rules = Rule.objects.filter(supplier__organization=organization_id).select_related("supplier")
    suppliers = Supplier.objects.filter(organization=organization_id).exclude(email="")
    return [*rules, *(Rule(supplier=each, kind=Kind.SENDER, address=each.email.lower()) for each in suppliers)]


def _by_sender(rules: Sequence[Rule], sender: str) -> list[Rule]:
    names = (sender, "@" + sender.rpartition("@")[2])
    return [rule for rule in rules if rule.kind == Kind.SENDER and rule.address in names]


def _narrowed(rules: Sequence[Rule], contents: Contents) -> list[Supplier]:
    """Suppliers that share a sender are told apart by the names of their files."""
    names = [file.name for file in contents.files]
    suppliers = list(dict.fromkeys(rule.supplier for rule in rules))
    fit = [each for each in suppliers if any(fitting(pattern, names) for pattern in _patterns(rules, each) or [""])]
    return fit or suppliers


def _patterns(rules: Sequence[Rule], supplier: Supplier) -> list[str]:
    return [rule.pattern for rule in rules if rule.supplier == supplier and rule.pattern]


def _why_unconfirmed(mailbox: Mailbox, contents: Contents) -> Message:
    checker = senders.checker_of(contents.results)
    if checker and checker != mailbox.checked_by.lower() and senders.confirms(contents.results, contents.sender):
        return Message("mail_waits.other_checker", checker=checker)
    return Message("mail_waits.unconfirmed")


def _with_files(supplier: Supplier, rules: Sequence[Rule], contents: Contents) -> Attribution:
    """Each pattern may choose one file. Of two that nothing tells apart, the second would replace the first."""
    tables = {place: file.name for place, file in enumerate(contents.files) if may_hold_table(file.name)}
    patterns, chosen = _patterns(rules, supplier), []
    for pattern in patterns or [""]:
        places = [place for place, name in tables.items() if fitting(pattern, [name])]
        if len(places) > 1:
            return Attribution(supplier, Message("mail_waits.several"))
        chosen += places
    if not chosen:
        reason = Message("mail_waits.no_match", patterns=patterns) if tables else Message("mail_waits.no_file")
        return Attribution(supplier, reason)
    return Attribution(supplier, files=list(dict.fromkeys(chosen)))
