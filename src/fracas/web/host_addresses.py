"""Chooses the address of this host that other devices on its network are likeliest to reach."""

import re
import socket
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import psutil

LOOPBACK_ADDRESS = "127.0.0.1"
# The interfaces of containers, virtual machines and VPNs on Linux, macOS and Windows.
VIRTUAL_INTERFACE_PATTERN = re.compile(
    r"(?i)^(docker|br-[0-9a-f]{12}|bridge1\d\d|veth|virbr|vboxnet|vnic|lx[cd]br|incusbr|podman|cni"
    r"|u?tun|tap|wg|zt)|vmnet|virtualbox|vpn|tailscale|zerotier|wireguard|hamachi|nordlynx"
)


def read_default_route_metrics() -> dict[str, int]:
    """Return the metric of each interface's default route, or nothing on a system but Linux."""
    metrics: dict[str, int] = {}
    with suppress(OSError, ValueError):
        for line in Path("/proc/net/route").read_text(errors="replace").splitlines()[1:]:
            name, destination, _, _, _, _, metric, mask, *_ = line.split()
            if destination == mask == "00000000":
                metrics.setdefault(name, int(metric))
    return metrics


def list_network_addresses() -> list[str]:
    """Return the IPv4 addresses of the connected interfaces except loopback, best first."""
    interface_stats, route_metrics = psutil.net_if_stats(), read_default_route_metrics()
    ranked_addresses = []
    for label, entries in psutil.net_if_addrs().items():
        # A secondary address can have a label such as "eth0:1".
        name = label.partition(":")[0]
        is_connected = name in interface_stats and interface_stats[name].isup
        for entry in entries:
            if is_connected and entry.family == socket.AF_INET:
                address = ip_address(entry.address)
                rank = (
                    bool(entry.ptp or VIRTUAL_INTERFACE_PATTERN.search(name)),
                    address.is_link_local,
                    not address.is_private,
                    route_metrics.get(name, float("inf")),
                    not entry.address.startswith("192.168."),
                    not entry.address.startswith("10."),
                )
                ranked_addresses += [] if address.is_loopback else [(rank, entry.address)]
    ranked_addresses.sort(key=lambda ranked_address: ranked_address[0])
    return list(dict.fromkeys(address for _, address in ranked_addresses))
