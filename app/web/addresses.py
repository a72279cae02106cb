"""This machine's address, and its visitors'."""

import socket
from ipaddress import ip_network

EVERY_INTERFACE = ("0.0.0.0", "::")
LOOPBACK = ("127.0.0.1", "::1")


def own_address(host: str, port: int) -> str:
    """A server on every interface goes by the machine's name, which others have a hope of using."""
    host = socket.gethostname() if host in EVERY_INTERFACE else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def network_of(client: str) -> str:
    """One IPv6 connection comes with a whole /64 of addresses."""
    try:
        return str(ip_network(f"{client}/64", strict=False)) if ":" in client else client
    except ValueError:
        return client
