"""Words: what a linear model has learnt, and how a text becomes its prediction."""

import streamlit as st

from finsent.ui import frame, waiting, word_views

VIEWS = {
    "Strongest words": word_views.strongest,
    "Look up a word": word_views.lookup,
    "Trace a text": word_views.trace,
    "Preprocessing of posts": word_views.preprocessing,
    "Aspect keywords": word_views.keywords,
    "Word2vec neighbours": word_views.neighbours,
}

frame.heading("Words", "What the models have learnt, word by word.")
VIEWS[frame.views(list(VIEWS), "words_view")]()
with st.container():
    waiting.for_activation()
