"""The Videos tab: uploading and transcribing videos, and settling the doubts of their transcripts."""

from pi_companion.web.transcribed.part import Transcribed

__all__ = ["Transcribed"]
