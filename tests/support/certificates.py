"""Self-signed certificates for servers on loopback."""

import subprocess

from tests.support.programs import require_program


def create_certificate(directory):
    """Write cert.pem and key.pem for 127.0.0.1 to `directory`, and return their paths."""
    arguments = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem "
        "-subj /CN=class -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([require_program("OpenSSL", "openssl"), *arguments.split()], cwd=directory, check=True)
    return directory / "cert.pem", directory / "key.pem"
