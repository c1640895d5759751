"""SetFit's answers and its time to train, for the JSON task on standard input.

Runs in an environment of its own, with `torch` and `setfit`.
"""

import contextlib
import functools
import json
import sys
import tempfile
import time
from typing import Any

import torch
from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments
from transformers.modeling_outputs import BaseModelOutput

_TEXTS_A_PART = 6


def hasten(encoder: Any) -> None:
    """The same batches and gradients with little padding, which takes under half of the time."""
    forward, plain = encoder.encoder.forward, encoder.forward

    @functools.wraps(plain)
    def in_parts(input_ids: Any, attention_mask: Any, **_: Any) -> BaseModelOutput:
        embedded, lengths = encoder.embeddings(input_ids=input_ids), attention_mask.sum(1)
        states = torch.zeros_like(embedded)
        for part in lengths.argsort().split(_TEXTS_A_PART):
            width = int(lengths[part].max())
            mask = attention_mask[part, None, None, :width].bool()
            states[part, :width] = forward(embedded[part, :width], attention_mask=mask)[0]
        return BaseModelOutput(last_hidden_state=states)

    encoder.forward = in_parts


task = json.load(sys.stdin)
started, processor_started = time.perf_counter(), time.process_time()
with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(sys.stderr):
    model = SetFitModel.from_pretrained("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    settings = TrainingArguments(
        output_dir=scratch,
        num_iterations=10,
        seed=task["seed"],
        save_strategy="no",
        report_to="none",
        show_progress_bar=False,
    )
    if task["hastened"]:
        hasten(model.model_body[0].auto_model)
    rows = Dataset.from_dict({"text": task["texts"], "label": task["labels"]})
    Trainer(model=model, args=settings, train_dataset=rows).train()
times = {"wall": time.perf_counter() - started, "cpu": time.process_time() - processor_started}
json.dump(times | {"answers": list(map(str, model.predict(task["tested"])))}, sys.stdout)
