"""Links that let someone choose a password, the server that mails them, and gradebook columns."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from app.db.columns import owned_by, table_of


class PasswordLink(SQLModel, table=True):
    """An invitation or a reset. An account has at most one."""

    __tablename__ = "password_link"

    user_id: int = owned_by("account.id", primary_key=True)
    token_hash: str = Field(unique=True)
    # The account's when the link was made, so that any change of password ends the link.
    password_hash: str | None = None
    made_at: datetime
    expires_at: datetime


class MailServer(SQLModel, table=True):
    """One row, or none."""

    __tablename__ = "mail_server"

    id: int = Field(primary_key=True)
    host: str
    port: int
    security: str
    sender: str
    username: str
    password: str


class BlackboardItem(SQLModel, table=True):
    """Blackboard takes grades only under the heading, with its id, that it exported."""

    __tablename__ = "blackboard_item"

    title: str = Field(primary_key=True)
    heading: str


password_links = table_of(PasswordLink)
mail_servers = table_of(MailServer)
blackboard_items = table_of(BlackboardItem)
