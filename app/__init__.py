"""qtutor: a tutor for a reinforcement-learning course."""

__version__ = "0.1.0"
