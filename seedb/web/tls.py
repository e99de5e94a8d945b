"""The certificates that plain HTTP trusts."""

import functools
import os
import ssl

import truststore


def context() -> ssl.SSLContext:
    """The system's trust store, as Chrome uses. `SSL_CERT_FILE` and `SSL_CERT_DIR` replace it."""
    return _context(os.environ.get("SSL_CERT_FILE") or None, os.environ.get("SSL_CERT_DIR") or None)


@functools.cache
def _context(file: str | None, folder: str | None) -> ssl.SSLContext:
    """Slow to load, so a forked worker inherits it unless its variables differ."""
    if file or folder:
        return ssl.create_default_context(cafile=file, capath=folder)
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
