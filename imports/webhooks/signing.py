"""The Standard Webhooks scheme."""

import hmac
import secrets
import time
from base64 import b64decode, b64encode

PREFIX = "whsec_"


def new_secret() -> str:
    return PREFIX + b64encode(secrets.token_bytes(32)).decode()


def signed_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    """Each try has its own time, since receivers refuse an old one."""
    now = str(int(time.time()))
    digest = hmac.digest(b64decode(secret.removeprefix(PREFIX)), f"{message_id}.{now}.".encode() + body, "sha256")
    return {"webhook-id": message_id, "webhook-timestamp": now, "webhook-signature": f"v1,{b64encode(digest).decode()}"}
