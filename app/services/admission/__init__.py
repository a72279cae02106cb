"""Letting in people whom another system vouches for."""
