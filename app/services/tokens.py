"""Secrets that travel in cookies and links. Only their hashes are stored."""

import hashlib
import secrets


def new_token() -> str:
    return secrets.token_urlsafe(24)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def same(given: str, secret: str) -> bool:
    """Compared in a time that says nothing of the secret."""
    return secrets.compare_digest(given.encode(), secret.encode())
