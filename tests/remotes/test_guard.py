"""The guard, as a function of addresses. Nothing here opens a socket."""

import random
from ipaddress import ip_network

import pytest

from imports.remotes.guard import is_public, may_connect

PRIVATE = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16"
SPECIAL = "198.18.0.0/15 224.0.0.0/4 240.0.0.0/4 ::/96 fc00::/7 fe80::/10 fec0::/10 ff00::/8 2002::/16 2001::/32"


@pytest.mark.parametrize("network", [*PRIVATE.split(), *SPECIAL.split(), "64:ff9b:1::/48"])
def test_no_address_of_a_special_network_is_public_in_any_spelling(network):
    network, chance = ip_network(network), random.Random(1)
    for index in [0, -1, *(chance.randrange(network.num_addresses) for _ in range(20))]:
        prefixes = ["", "::ffff:", "64:ff9b::", "::"] if network.version == 4 else [""]
        assert not any(is_public(f"{prefix}{network[index]}") for prefix in prefixes)


@pytest.mark.parametrize(
    "address", ["93.184.216.34", "172.32.0.1", "2a00:1450::1", "::ffff:11.0.0.1", "64:ff9b::b00:1"]
)
def test_other_addresses_are_public(address):
    assert may_connect("feed.example", address, [])


@pytest.mark.parametrize(
    ("allowed", "expected"),
    [("ERP.intern.", True), ("10.1.2.3", True), (" 10.1.0.0/16", True), ("10.2.0.0/16", False), ("intern", False)],
)
def test_the_operator_allows_a_name_an_address_or_a_network(allowed, expected):
    assert may_connect("erp.intern", "10.1.2.3", ["", allowed]) is expected
