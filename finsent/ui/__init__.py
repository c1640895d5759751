"""Streamlit building blocks. No other package imports Streamlit."""
