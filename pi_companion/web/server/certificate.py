"""The certificate that the table makes for its own page.

A phone's browser gives its camera only to a page that came over HTTPS.
"""

import socket
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from pi_companion.storage.files import write_whole

CERTIFICATE_FILE = "certificate.pem"
LIFETIME = timedelta(days=800)
"""Apple's devices refuse a certificate that lasts for more than 825 days."""


def own_certificate(file: Path, now: datetime | None = None) -> Path:
    """The file, with a key and a self-signed certificate in it.

    They are kept until they expire, because each new certificate brings the browser's warning again.
    """
    now = now or datetime.now(UTC)
    with suppress(OSError, ValueError):
        ssl.create_default_context(ssl.Purpose.CLIENT_AUTH).load_cert_chain(file)
        if now < x509.load_pem_x509_certificate(file.read_bytes()).not_valid_after_utc:
            return file
    write_whole(file, _self_signed(now), 0o600)
    return file


def _self_signed(now: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "pi-companion")])
    host = socket.gethostname().partition(".")[0].encode("idna").decode()
    start = now - timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), start, start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(f"{host}.local")]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret
