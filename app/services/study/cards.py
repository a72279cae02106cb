"""Revision cards: the facts and memory hooks of each lesson, on a schedule."""

from dataclasses import asdict, dataclass
from datetime import date, datetime

from fsrs import Rating
from sqlalchemy import bindparam, select

from app.db.sql import AnyRow, Upsert
from app.db.tables.study import card_memories
from app.db.tables.work import events
from app.errors import NotFoundError, UserError
from app.exercises import Card, Topic
from app.mastery import memory
from app.mastery.learner import Learner
from app.mastery.memory import Memory
from app.services import catalogue, terms
from app.services.people import Role
from app.services.study.learners import learner_of
from app.services.use_case import Tx, reads, writes

RATINGS = {"again": Rating.Again, "hard": Rating.Hard, "good": Rating.Good, "easy": Rating.Easy}

_OF_USER = select(card_memories).where(card_memories.c.user_id == bindparam("user_id"))
_ONE = _OF_USER.where(card_memories.c.card == bindparam("card"))
_STORE = Upsert.replacing(card_memories)


@dataclass(frozen=True, slots=True)
class Scheduled:
    topic: Topic
    card_id: str
    # Both None for a card never seen.
    due: date | None = None
    seen_at: datetime | None = None

    @property
    def card(self) -> Card:
        return next(card for card in self.topic.cards if card.id == self.card_id)

    @property
    def stamp(self) -> str:
        """Sent back with a rating, so that a repeated post counts once."""
        return self.seen_at.isoformat() if self.seen_at else ""


@dataclass(frozen=True)
class Deck:
    due: list[Scheduled]
    new: list[Scheduled]
    later: list[Scheduled]


def _key(topic_id: str, card_id: str) -> str:
    return f"{topic_id}/{card_id}"


def _memory(row: AnyRow) -> Memory:
    _, _, stability, difficulty, reviewed, due, _ = row
    return Memory(stability, difficulty, reviewed, due)


def deck_of(tx: Tx, learner: Learner, only: Topic | None = None) -> Deck:
    """The caller's cards. New ones come from topics that they have begun, or from the one named."""
    rows = {row.card: row for row in tx.sql.all(_OF_USER, user_id=tx.user.id)}
    deck = Deck([], [], [])
    for topic in [only] if only else [ladder.topic for ladder in learner.ladders.values()]:
        for card_id in topic.card_texts:
            key = _key(topic.id, card_id)
            if row := rows.get(key):
                due = memory.due_on(_memory(row), key, learner.exam, learner.today)
                pile = deck.due if due <= learner.today else deck.later
                pile.append(Scheduled(topic, card_id, due, row.at))
            elif only or topic.id in learner.records:
                deck.new.append(Scheduled(topic, card_id))
    deck.due.sort(key=lambda each: (each.due, each.seen_at))
    return deck


@dataclass(frozen=True)
class Turn:
    card: Scheduled | None
    left: int


@reads(Role.STUDENT)
def next_card(tx: Tx, topic_id: str | None = None) -> Turn:
    """Those due, then new ones, then any that were forgotten today."""
    terms.check_no_quiz(tx)
    learner = learner_of(tx, tx.user.id)
    deck = deck_of(tx, learner, catalogue.topic(tx, topic_id) if topic_id else None)
    queue = sorted(
        deck.due + deck.new,
        key=lambda each: each.seen_at is not None and tx.info.day_of(each.seen_at) >= learner.today,
    )
    return Turn(queue[0] if queue else None, len(queue))


def store_review(tx: Tx, topic_id: str, card_id: str, rating: Rating) -> Memory:
    whose = {"user_id": tx.user.id, "card": _key(topic_id, card_id)}
    row = tx.sql.first(_ONE, **whose)
    after = memory.card_reviewed(_memory(row) if row else None, rating, tx.info.day_of(tx.now))
    tx.sql.run(_STORE, at=tx.now, **whose, **asdict(after))
    detail = {"card": whose["card"], "rating": rating.name.lower()}
    tx.sql.insert(events, kind="card", user_id=tx.user.id, detail=detail, at=tx.now)
    return after


@writes(Role.STUDENT)
def rate(tx: Tx, topic_id: str, card_id: str, rating: str, stamp: str) -> None:
    topic = catalogue.topic(tx, topic_id)
    if card_id not in topic.card_texts:
        raise NotFoundError("That card is no longer in the lesson. Open your cards again.")
    if rating not in RATINGS:
        raise UserError("Say how well you remembered it, with one of the four buttons.")
    row = tx.sql.first(_ONE, user_id=tx.user.id, card=_key(topic_id, card_id))
    if stamp == Scheduled(topic, card_id, seen_at=row.at if row else None).stamp:
        store_review(tx, topic_id, card_id, RATINGS[rating])
