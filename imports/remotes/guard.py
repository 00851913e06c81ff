"""Decides which addresses SDM may connect to for an organization."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

GLOBAL_IPV6 = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# Relays, tunnels and reserved blocks that some versions of Python call global, and Azure's address of the host.
NOT_PUBLIC = [
    ip_network(network)
    for network in ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2001::/23", "2002::/16", "3fff::/20")
]


def is_public(address: str) -> bool:
    ip = _unmapped(address)
    if ip in NAT64:
        ip = IPv4Address(int(ip) & 0xFFFFFFFF)
    if ip.version == 6 and ip not in GLOBAL_IPV6:
        return False
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in NOT_PUBLIC)


def may_connect(host: str, address: str, allowed: Iterable[str]) -> bool:
    """`host` resolved to `address`. The operator allows private ones by name, by address or by network."""
    return is_public(address) or any(_covers(entry.strip(), host, address) for entry in allowed)


def _covers(entry: str, host: str, address: str) -> bool:
    try:
        return _unmapped(address) in ip_network(entry.strip("[]"), strict=False)
    except ValueError:
        return bool(entry) and entry.lower().rstrip(".") == host.lower().rstrip(".")


def _unmapped(address: str) -> IPv4Address | IPv6Address:
    ip = ip_address(address)
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip
