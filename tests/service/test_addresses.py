"""The address rules, as a pure function: nothing here opens a socket."""

import pytest

from curveproof.engine.errors import CurveproofError
from curveproof.service.addresses import AddressRules, server_of

PUBLIC = ["93.184.216.34", "2606:4700::1111", "::ffff:93.184.216.34"]
LOOPBACK = ["127.0.0.1", "127.8.9.1", "::1", "::ffff:127.0.0.1"]
LINK_LOCAL = ["169.254.169.254", "::ffff:169.254.169.254", "fe80::1", "fe80::1%eth0"]
PRIVATE = ["10.0.0.1", "172.16.0.1", "192.168.1.1", "fec0::1"]
PRIVATE_AS_IPV6 = ["::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "2001::a00:1"]
METADATA = ["168.63.129.16", "100.100.100.200", "192.0.0.192", "fd00:ec2::254", "fd20:ce::254"]
METADATA_SPELLED_OTHERWISE = [
    "::ffff:168.63.129.16",
    "::100.100.100.200",
    "64:ff9b::169.254.169.254",
    "2002:a9fe:a9fe::1",
    "fd00:ec2::254%eth0",
]
NOT_ONE_HOST = ["0.0.0.0", "::", "224.0.0.1", "ff0e::1", "255.255.255.255", "240.0.0.1"]
ALL = PUBLIC + LOOPBACK + LINK_LOCAL + PRIVATE + PRIVATE_AS_IPV6 + METADATA + NOT_ONE_HOST


def permitted(allow_list, loopback, host="name"):
    rules = AddressRules.parse(allow_list, loopback)
    return [address for address in ALL if rules.permits(host, address)]


def test_with_no_allow_list():
    assert permitted("", loopback=False) == PUBLIC
    assert permitted("", loopback=True) == PUBLIC + LOOPBACK


def test_a_listed_network():
    assert permitted("10.0.0.0/8, other", False) == [*PUBLIC, "10.0.0.1", "::ffff:10.0.0.1"]


def test_a_listed_name_is_matched_whole():
    assert "10.0.0.1" in permitted("Example", False, host="example.")
    assert permitted("example", False, host="not.example") == PUBLIC


@pytest.mark.parametrize("loopback", [True, False])
def test_link_local_needs_an_entry_of_its_own(loopback):
    assert set(permitted("name 0.0.0.0/0 ::/0", loopback)).isdisjoint(LINK_LOCAL)
    opened = [
        address for address in permitted("169.254.169.254", loopback) if address in LINK_LOCAL
    ]
    assert opened == ["169.254.169.254", "::ffff:169.254.169.254"]


@pytest.mark.parametrize("address", METADATA + METADATA_SPELLED_OTHERWISE)
@pytest.mark.parametrize("allow_list", ["", "name", "0.0.0.0/0 ::/0", "100.64.0.0/10 fd00::/8"])
def test_no_name_or_wide_network_opens_cloud_metadata(address, allow_list):
    assert not AddressRules.parse(allow_list, loopback=True).permits("name", address)


@pytest.mark.parametrize("address", METADATA)
def test_a_metadata_address_can_be_listed_by_itself(address):
    assert AddressRules.parse(address, loopback=False).permits("name", address)


@pytest.mark.parametrize("address", ["168.63.129.17", "100.100.100.201", "fd00:ec3::254"])
def test_the_neighbours_of_cloud_metadata_follow_the_usual_rules(address):
    assert AddressRules.parse("100.64.0.0/10 fd00::/8", loopback=False).permits("name", address)


@pytest.mark.parametrize(
    ("server", "spellings"),
    [
        (("a.example", 80), ["http://a.example/#0", "HTTP://A.Example.:80/x/../?n=1"]),
        (("a.example", 443), ["https://a.example", " https://a.example:0443/"]),
        (("10.0.0.1", 80), ["http://10.1/", "http://0xa000001/", "http://[::ffff:a00:1]/"]),
        (("2001:db8::1", 80), ["http://[2001:DB8:0::01]/"]),
        (("localhost", 9), ["http://127.0.0.2:9/", "http://[::1]:9/", "http://LOCALHOST:9/"]),
    ],
)
def test_every_spelling_of_a_server_is_the_same(server, spellings):
    assert {server_of(url) for url in spellings} == {server}


def test_a_url_in_the_allow_list_is_explained():
    with pytest.raises(CurveproofError, match="not a host name or a network"):
        AddressRules.parse("http://example:9000", False)
