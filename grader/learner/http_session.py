"""The HTTP session for a class server: which proxy it uses, and which certificates it trusts."""

import os
import ssl
from typing import Any, override
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests.utils import get_environ_proxies, select_proxy

from grader.learner.server_address import ServerAddress


class _SystemTrustAdapter(HTTPAdapter):
    """Trusts the system's certificates, or those in SSL_CERT_FILE and SSL_CERT_DIR, in addition to certifi's."""

    def __init__(self) -> None:
        super().__init__()
        self._ssl_context = ssl.create_default_context()

    @override
    def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
        host_parameters, pool_options = super().build_connection_pool_key_attributes(*args, **kwargs)
        return host_parameters, {**pool_options, "ssl_context": self._ssl_context}


def create_session(address: ServerAddress) -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # Otherwise a .netrc replaces the token, and a variable replaces the kit's certificate.
    if urlsplit(address.url).scheme != "https":
        return session  # A proxy could read the token, and its loopback host is not this machine's.

    if proxy_url := select_proxy(address.url, get_environ_proxies(address.url)):
        session.proxies = {"https": proxy_url}
    if bundle_path := address.certificate_path or os.environ.get("REQUESTS_CA_BUNDLE"):
        session.verify = str(bundle_path)
    else:
        session.mount("https://", _SystemTrustAdapter())
    return session
