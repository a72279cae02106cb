"""Revision cards for a simulated student of the demonstration."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
from fsrs import Rating

from app.services.derived.mastery import records_of
from app.services.study.cards import store_review
from app.services.use_case import Tx

_RATING_CHANCES = {Rating.Again: 0.12, Rating.Hard: 0.2, Rating.Good: 0.6, Rating.Easy: 0.08}
_TOPICS_REVISED = 3


def review_cards(tx: Tx, rng: np.random.Generator) -> None:
    """Go through the cards of the caller's latest topics, and again about when they fall due."""
    began = {
        topic_id: min(item.last_at for item in record.items.values())
        for topic_id, record in records_of(tx, tx.user.id).items()
    }
    for topic_id in sorted(began, key=began.__getitem__)[-_TOPICS_REVISED:]:
        for card_id in tx.course.topics[topic_id].card_texts:
            moment = began[topic_id]
            while moment < tx.now - timedelta(days=1):
                rating = Rating(rng.choice(list(_RATING_CHANCES), p=list(_RATING_CHANCES.values())))
                memory = store_review(replace(tx, now=moment), topic_id, card_id, rating)
                moment += memory.due - memory.reviewed + timedelta(days=int(rng.integers(3)))
