"""Personas that a language model plays."""
