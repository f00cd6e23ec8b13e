"""Recognize the hosts to which a secret may be sent without encryption."""

lazy import ipaddress


def is_loopback_host(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False
