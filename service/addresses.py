"""Which addresses the service may call on a user's behalf."""

import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from curveproof.conformance.transports.http import parse_endpoint
from curveproof.engine.errors import CurveproofError

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

GLOBAL_UNICAST = IPv6Network("2000::/3")
# Protocol assignments and tunnels, some of which `is_global` accepts in some Python versions.
NOT_PUBLIC = [
    ip_network("192.0.0.0/24"),
    ip_network("192.88.99.0/24"),
    ip_network("2001::/23"),
    ip_network("2002::/16"),
]
# Where clouds give out a machine's credentials, outside the link-local networks.
METADATA = [
    ip_network("168.63.129.16"),  # Azure
    ip_network("100.100.100.200"),  # Alibaba
    ip_network("192.0.0.192"),  # Oracle
    ip_network("fd00:c1::a9fe:a9fe"),  # Oracle
    ip_network("fd00:ec2::/32"),  # Amazon
    ip_network("fd20:ce::254"),  # Google
    ip_network("fd00:a9fe:a9fe::1"),  # Akamai
    ip_network("fd00:42::42"),  # Scaleway
]
LINK_LOCAL = [ip_network("169.254.0.0/16"), ip_network("fe80::/10")]
# The last 32 bits of these are an IPv4 address: NAT64 (RFC 6052, RFC 8215), and RFC 4291 §2.5.5.1.
CARRY_IPV4 = [ip_network("64:ff9b::/96"), ip_network("64:ff9b:1::/48"), ip_network("::/96")]


class ForbiddenAddressError(CurveproofError):
    """An endpoint that the service may not call."""


class UnresolvedError(CurveproofError):
    """An endpoint whose host has no address."""


def _unmapped(text: str) -> Address:
    """Parses an address. One like ::ffff:10.0.0.1 becomes the IPv4 address that it stands for."""
    address = ip_address(text)
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped
    return address


def is_loopback_name(host: str) -> bool:
    try:
        return _unmapped(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@lru_cache(maxsize=4096)
def server_of(endpoint: str) -> tuple[str, int]:
    """The host and port that a URL leads to, in one spelling. No name is looked up."""
    url = parse_endpoint(endpoint)
    host = url.raw_host.decode().lower().rstrip(".")
    with suppress(OSError):
        host = socket.inet_ntoa(socket.inet_aton(host))  # 127.1 and 0x7f000001 are addresses too
    with suppress(ValueError):
        host = str(_unmapped(host))
    if is_loopback_name(host):
        host = "localhost"
    default_port = 443 if url.scheme == "https" else 80
    return host, url.port or default_port


def _carried_ipv4(address: Address) -> IPv4Address | None:
    """The IPv4 address to which a gateway would pass on a connection to this one."""
    if isinstance(address, IPv4Address):
        return None
    if any(address in network for network in CARRY_IPV4):
        return IPv4Address(address.packed[-4:])
    return address.sixtofour


def _metadata_network(address: Address) -> Network | None:
    """The network of this address, if a cloud may serve its metadata there."""
    carried = _carried_ipv4(address)
    for network in METADATA + LINK_LOCAL:
        if address in network or (carried and carried in network):
            return network
    return None


def _lies_within(inner: Network, outer: Network) -> bool:
    return inner.network_address in outer and inner.broadcast_address in outer


def _is_public(address: Address) -> bool:
    if address.is_multicast or (address.version == 6 and address not in GLOBAL_UNICAST):
        return False
    return address.is_global and not any(address in network for network in NOT_PUBLIC)


@dataclass(frozen=True)
class AddressRules:
    """Permits public addresses, and the hosts and networks of the operator's allow-list."""

    hosts: frozenset[str]
    networks: tuple[Network, ...]
    loopback: bool  # whether loopback is permitted without being listed

    @classmethod
    def parse(cls, allow_list: str, loopback: bool) -> "AddressRules":
        hosts = set()
        networks = []
        for entry in allow_list.lower().replace(",", " ").split():
            try:
                networks.append(ip_network(entry, strict=False))
            except ValueError:
                if not re.fullmatch(r"[\w.-]+", entry):
                    problem = f"{entry!r} in CURVEPROOF_ALLOW is not a host name or a network"
                    raise CurveproofError(problem) from None
                hosts.add(entry.rstrip("."))
        return cls(frozenset(hosts), tuple(networks), loopback)

    def permits(self, host: str, resolved: str) -> bool:
        """Whether the service may connect to `resolved`, which is an address of `host`."""
        address = _unmapped(resolved)
        listed = [network for network in self.networks if address in network]
        if metadata := _metadata_network(address):
            # Neither a listed name nor a wider network lets cloud metadata through.
            return any(_lies_within(network, metadata) for network in listed)
        if address.is_multicast or address.is_unspecified:
            return False
        if listed or host.lower().rstrip(".") in self.hosts:
            return True
        if address.is_loopback:
            return self.loopback
        return _is_public(address)

    def resolve(self, host: str) -> list[str]:
        """The host's permitted addresses.

        The caller must connect to one of these. A second look-up could give another address.
        """
        try:
            found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            raise UnresolvedError(f"cannot resolve {host!r}: {error}") from error
        addresses = dict.fromkeys(str(socket_address[0]) for *_, socket_address in found)
        if permitted := [address for address in addresses if self.permits(host, address)]:
            return permitted
        raise ForbiddenAddressError(
            f"the service may not call {host!r}: it is not a public address, "
            "and it is not on the allow-list (CURVEPROOF_ALLOW)"
        )
