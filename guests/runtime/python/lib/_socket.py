"""Lets `socket` and all that imports it be imported. It has Linux's constants, and refuses to open a socket."""

import errno as _errno
from typing import Any as _Any
from typing import NoReturn as _NoReturn

AF_UNSPEC, AF_UNIX, AF_INET = range(3)
AF_INET6 = 10
SOCK_STREAM, SOCK_DGRAM, SOCK_RAW = range(1, 4)
IPPROTO_IP, IPPROTO_TCP, IPPROTO_UDP, IPPROTO_IPV6 = 0, 6, 17, 41
SOL_SOCKET, SO_REUSEADDR, SO_ERROR, SO_BROADCAST, SO_KEEPALIVE = 1, 2, 4, 6, 9
SHUT_RD, SHUT_WR, SHUT_RDWR = range(3)
AI_PASSIVE = TCP_NODELAY = 1
INADDR_ANY = 0
SOMAXCONN = 4096

has_ipv6 = True
error = OSError
timeout = TimeoutError
_default_timeout: float | None = None


class herror(OSError):
    __module__ = "socket"


class gaierror(OSError):
    __module__ = "socket"


def _refuse(*arguments: object, **options: object) -> _NoReturn:
    raise OSError(_errno.ENOTSUP, "the sandbox has no network, so it cannot open a socket or look up a host")


class socket:
    __slots__ = ()
    __init__ = bind = close = connect = listen = recv = recvfrom = send = sendall = sendto = _refuse
    fileno = getsockname = setblocking = setsockopt = settimeout = shutdown = _refuse


SocketType = socket
getaddrinfo = gethostbyaddr = gethostbyname = gethostbyname_ex = getnameinfo = socketpair = _refuse


def gethostname() -> str:
    return "sandbox"


def getdefaulttimeout() -> float | None:
    return _default_timeout


def setdefaulttimeout(seconds: float | None) -> None:
    global _default_timeout
    _default_timeout = seconds


def htons(number: int) -> int:
    return int.from_bytes(number.to_bytes(2), "little")


def htonl(number: int) -> int:
    return int.from_bytes(number.to_bytes(4), "little")


ntohs = htons
ntohl = htonl


def _address(family: int, form: str | bytes) -> _Any:
    import ipaddress

    try:
        return ipaddress.IPv6Address(form) if family == AF_INET6 else ipaddress.IPv4Address(form)
    except ValueError:
        raise OSError("illegal IP address") from None


def inet_pton(family: int, text: str) -> bytes:
    return bytes(_address(family, text).packed)


def inet_ntop(family: int, packed: bytes) -> str:
    return str(_address(family, bytes(packed)))


def inet_aton(text: str) -> bytes:
    return inet_pton(AF_INET, text)


def inet_ntoa(packed: bytes) -> str:
    return inet_ntop(AF_INET, packed)
