"""Lets programs that name `ssl` start. With no network there is no OpenSSL, so a context only holds its settings."""

from _socket import _refuse

CERT_NONE, CERT_OPTIONAL, CERT_REQUIRED = range(3)
PROTOCOL_TLS, PROTOCOL_TLS_CLIENT, PROTOCOL_TLS_SERVER = 2, 16, 17
HAS_SNI = True


class SSLError(OSError):
    pass


class SSLCertVerificationError(SSLError, ValueError):
    pass


class SSLSyscallError(SSLError):
    pass


class SSLWantReadError(SSLError):
    pass


class SSLSocket:
    __init__ = _refuse


class SSLContext:
    check_hostname = True
    post_handshake_auth = None
    verify_mode = CERT_REQUIRED
    load_cert_chain = load_verify_locations = wrap_bio = wrap_socket = _refuse

    def __init__(self, *arguments: object, **options: object) -> None:
        self.alpn_protocols: list[str] = []

    def set_alpn_protocols(self, protocols: list[str]) -> None:
        self.alpn_protocols = protocols


CertificateError = SSLCertVerificationError
create_default_context = SSLContext
_create_default_https_context = _create_stdlib_context = _create_unverified_context = SSLContext
