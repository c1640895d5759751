"""Words: what each model has learnt, and how a text becomes its prediction."""

import streamlit as st

from finsent.ui import frame, html_charts, inside_views, waiting, word_views

VIEWS = {
    "Strongest words": word_views.strongest,
    "Inside each model": inside_views.movers,
    "Word by word": inside_views.word_by_word,
    "Look up a word": word_views.lookup,
    "Trace a text": word_views.trace,
    "Preprocessing of posts": word_views.preprocessing,
    "Aspect keywords": word_views.keywords,
    "Word2vec neighbours": word_views.neighbours,
}

frame.heading("Words", "What the models have learnt, word by word.")
html_charts.style()
VIEWS[frame.views(list(VIEWS), "words_view")]()
with st.container():
    waiting.for_activation()
