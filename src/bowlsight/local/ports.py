"""Ports on loopback, and talking to them."""

import socket
from collections.abc import Callable
from typing import Any

import httpx

from bowlsight.errors import Conflict

HOST = "127.0.0.1"
_picked: set[int] = set()


def claim(port: int) -> int:
    """Check that a port is free; 0 picks one. Ray Serve would share a taken port without a word."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError as error:
            raise Conflict(f"port {port} cannot be used ({error.strerror}): choose another with --port") from None
        found = int(probe.getsockname()[1])
    if not port and found in _picked:  # free only because its server has yet to start
        return claim(0)
    _picked.add(found)
    return found


def usual_or_free(port: int, taken: int) -> int:
    try:
        return claim(0 if port == taken else port)
    except Conflict:
        return claim(0)


def url(port: int) -> str:
    return f"http://{HOST}:{port}"


def loopback_client(base_url: str, **options: Any) -> httpx.Client:
    """Ignores any proxy, and keeps no idle connection for the server to close under it."""
    limits = httpx.Limits(max_keepalive_connections=0)
    return httpx.Client(base_url=base_url, timeout=120, trust_env=False, limits=limits, **options)


def answers(base_url: str, path: str) -> Callable[[], bool]:
    client = loopback_client(base_url)

    def probe() -> bool:
        try:
            return client.get(path).is_success
        except httpx.TransportError:
            return False

    return probe
