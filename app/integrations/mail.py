"""Sending plain-text mail through an SMTP server."""

import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import formataddr, formatdate, make_msgid
from enum import StrEnum

from app.errors import UserError

TIMEOUT_SECONDS = 15


class Security(StrEnum):
    STARTTLS = "starttls"
    TLS = "tls"
    NONE = "none"


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    security: Security
    sender: str
    username: str = ""
    password: str = field(default="", repr=False)


@dataclass(frozen=True)
class Letter:
    sender_name: str
    to: str
    subject: str
    body: str


class Outbox:
    def __init__(self, smtp: smtplib.SMTP, sender: str) -> None:
        self._smtp, self._sender = smtp, sender

    def send(self, letter: Letter) -> bool:
        """False if the server will not take mail for that address."""
        message = EmailMessage()
        message["From"] = formataddr((letter.sender_name, self._sender))
        message["To"] = letter.to
        message["Subject"] = letter.subject
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = make_msgid(domain=self._sender.partition("@")[2])
        message.set_content(letter.body, cte="quoted-printable")
        try:
            self._smtp.send_message(message)
        except (smtplib.SMTPRecipientsRefused, smtplib.SMTPNotSupportedError):
            return False
        return True


@contextmanager
def connected(server: Server) -> Iterator[Outbox]:
    """Any failure of the server, on connecting or later, becomes a UserError."""
    try:
        with closing(_connect(server)) as smtp:
            if server.security is Security.STARTTLS:
                smtp.starttls(context=ssl.create_default_context())
            if server.username:
                smtp.login(server.username, server.password)
            yield Outbox(smtp, server.sender)
            with suppress(OSError):
                smtp.quit()
    except smtplib.SMTPAuthenticationError as error:
        raise UserError("The mail server refused the username and password. Check both.") from error
    except (OSError, UnicodeError) as error:
        raise UserError(
            f"Mail could not be sent through {server.host}, port {server.port} ({error}). "
            "Check the mail settings."
        ) from error


def _connect(server: Server) -> smtplib.SMTP:
    if server.security is Security.TLS:
        context = ssl.create_default_context()
        return smtplib.SMTP_SSL(server.host, server.port, timeout=TIMEOUT_SECONDS, context=context)
    return smtplib.SMTP(server.host, server.port, timeout=TIMEOUT_SECONDS)
