"""Any sequence of deliveries, updates, decisions and restores, through real jobs, equals a model of dictionaries."""

import random
from copy import deepcopy
from dataclasses import dataclass, field

import pytest

from imports.jobs import actions
from imports.suppliers import decisions, publishing
from imports.suppliers.models import Supplier
from tests.admin.suppliers import add_supplier, approve, decisions_for, deliver, live, waiting

SKUS = "ABC"
PRICES = ["10", "11", "30", "30", "ask"]
ACTIONS = ["whole", "whole", "prices", "stock", "delete", "approve", "decline", "reconsider", "restore"]


@dataclass
class Articles:
    latest: dict = field(default_factory=dict)  # each as price and stock
    live: dict = field(default_factory=dict)

    def take(self, sku, price=None, stock=None):
        if price == "ask":
            return
        self.latest[sku] = new = (price or self.latest[sku][0], stock or self.latest[sku][1])
        old = int(self.live.get(sku, new)[0])
        if old * 7 <= int(new[0]) * 10 <= old * 11:
            self.live[sku] = new
        elif price is None:
            self.live[sku] = (self.live[sku][0], stock)

    def remove(self, skus):
        for sku in skus:
            del self.latest[sku], self.live[sku]

    @property
    def held(self):
        return {(sku, row[0], self.latest[sku][0]) for sku, row in self.live.items() if row[0] != self.latest[sku][0]}


def send(supplier, user, mode, header, rows):
    Supplier.objects.filter(pk=supplier.pk).update(mode=mode)
    job = deliver(supplier, "\n".join(map(",".join, [header, *rows])) + "\n")
    if job.is_held:  # no row came through
        actions.accept(job, user)


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_equals_the_model(organization, make_user, seed):
    chance, user, supplier = random.Random(seed), make_user("manager"), add_supplier(organization, hold_percent=100)
    model, declined, versions = Articles(), set(), {}
    for action in ["whole", *chance.choices(ACTIONS, k=20)]:
        rows = {sku: (chance.choice(PRICES), chance.choice("123")) for sku in chance.sample(SKUS, chance.randint(2, 3))}
        known = {sku: row for sku, row in rows.items() if sku in model.latest}
        if action == "whole":
            rows[next(iter(rows))] = ("10", "1")
            send(supplier, user, "replace", ["sku", "price", "stock"], [[sku, *row] for sku, row in rows.items()])
            model.remove(model.latest.keys() - rows.keys())
            for sku, row in rows.items():
                model.take(sku, *row)
        elif action in ("prices", "stock") and known:
            n, name = (0, "price") if action == "prices" else (1, "stock")
            send(supplier, user, "upsert", ["sku", name], [[sku, row[n]] for sku, row in known.items()])
            for sku, row in known.items():
                model.take(sku, **{name: row[n]})
        elif action == "delete" and len(known) > 1:
            send(supplier, user, "upsert", ["sku", "mode"], [[min(known), "delete"]])
            model.remove([min(known)])
        elif action == "restore":
            publishing.restore(supplier.versions.get(number=(number := chance.choice(list(versions)))), user)
            model = deepcopy(versions[number])
        elif action in ("approve", "decline", "reconsider"):
            is_declined = action == "reconsider"
            chosen = {each for each in model.held if each[0] in rows and (each in declined) == is_declined}
            for job in supplier.jobs.all():
                if named := decisions_for(job, *rows, declined=is_declined):
                    approve(job, user, *rows) if action == "approve" else getattr(decisions, action)(job, user, named)
                    supplier.refresh_from_db()
                    if action == "approve":
                        model.live |= {sku: model.latest[sku] for sku, *_ in chosen if any(n[0] == sku for n in named)}
                        versions[supplier.live.number] = deepcopy(model)
            declined ^= set() if action == "approve" else chosen

        stock = live(supplier, "stock")
        assert {sku: (price, stock[sku]) for sku, price in live(supplier).items()} == model.live
        asked = {job: waiting(job) for job in supplier.jobs.all()}
        found = [(row["key"], row["old"], row["new"]) for changes in asked.values() for row in changes]
        assert (sorted(found), supplier.waiting_changes) == (sorted(model.held - declined), len(found))
        for job, changes in asked.items():
            assert (job.status == "review") == bool(changes or (job.rows_rejected and not job.closed_at))
        versions[supplier.live.number] = deepcopy(model)
