"""Real Caddy, kept to loopback and to certificates of its own."""

import socket
import ssl
import time
from contextlib import suppress

import httpx2

ON_LOOPBACK_ONLY = """{
    admin off
    auto_https disable_redirects
    default_bind 127.0.0.1
    local_certs
    skip_install_trust
}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def browser_of(site, folder):
    """Wait for the Caddy whose data is in `folder`. The browser trusts it, and is at 127.0.0.9."""
    for _ in range(600):
        with suppress(OSError, httpx2.TransportError):
            authority = folder / "caddy/pki/authorities/local/root.crt"
            trust = ssl.create_default_context(cafile=authority)
            transport = httpx2.HTTPTransport(verify=trust, local_address="127.0.0.9")
            browser = httpx2.Client(
                base_url=site, transport=transport, follow_redirects=True, timeout=60
            )
            browser.get("/")
            return browser
        time.sleep(0.1)
    raise AssertionError(f"Caddy is not serving {site}.")
