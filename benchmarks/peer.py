"""Rows a second of BERT-base, FinBERT's architecture, on the JSON list on standard input.

Runs in an environment of its own, with `torch` and `transformers`.
"""

import json
import sys
import time

from transformers import pipeline

texts = sorted(json.load(sys.stdin), key=len)
classify = pipeline("text-classification", model="google-bert/bert-base-uncased", device="cpu")
classify(["A first call, which is not timed"])
started = time.perf_counter()
classify(texts, batch_size=32, truncation=True)
print(len(texts) / (time.perf_counter() - started))
