"""Playtests of games that can be played tick by tick. search.py defines the terms."""
