"""The pictures, the timeline and their controls."""
