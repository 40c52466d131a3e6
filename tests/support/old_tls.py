"""A server older than RFC 5746. OpenSSL can no longer be one, so its greeting is written out."""

import socketserver
import threading
from contextlib import contextmanager

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, x25519

TLS_1_2, HANDSHAKE = b"\3\3", 22
ECDHE_ECDSA_AES128_GCM, X25519, ECDSA_SHA256 = b"\xc0\x2b", b"\0\x1d", b"\4\3"


def sized(width, content):
    return len(content).to_bytes(width) + content


class Greeting(socketserver.StreamRequestHandler):
    """It goes as far as the client's answer: its own key if it accepts, or else an alert."""

    def handle(self):
        hello = self.rfile.read(int.from_bytes(self.rfile.read(5)[3:]))
        theirs, ours = hello[6:38], bytes(32)
        issued = self.server.issued
        key = serialization.load_pem_private_key(issued.private_key_pem.bytes(), None)
        certificate = x509.load_pem_x509_certificate(issued.cert_chain_pems[0].bytes())
        public = x25519.X25519PrivateKey.generate().public_key().public_bytes_raw()
        offer = b"\3" + X25519 + sized(1, public)
        signature = key.sign(theirs + ours + offer, ec.ECDSA(hashes.SHA256()))
        messages = {
            2: TLS_1_2 + ours + b"\0" + ECDHE_ECDSA_AES128_GCM + b"\0",  # with no extensions
            11: sized(3, sized(3, certificate.public_bytes(serialization.Encoding.DER))),
            12: offer + ECDSA_SHA256 + sized(2, signature),
            14: b"",
        }
        flight = b"".join(bytes([kind]) + sized(3, body) for kind, body in messages.items())
        self.wfile.write(bytes([HANDSHAKE]) + TLS_1_2 + sized(2, flight))
        self.server.accepted.append(self.rfile.read(1) == bytes([HANDSHAKE]))


@contextmanager
def serving_old_tls(authority, name):
    with socketserver.TCPServer(("127.0.0.1", 0), Greeting) as server:
        server.issued, server.accepted = authority.issue_cert(name), []
        server.url = f"https://{name}:{server.server_address[1]}/"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
