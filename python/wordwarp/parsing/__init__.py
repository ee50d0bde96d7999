"""Laid out as gensim.parsing is."""

from wordwarp.parsing import preprocessing

__all__ = ["preprocessing"]
