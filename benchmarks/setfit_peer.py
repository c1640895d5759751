"""SetFit's answers and its time to train, for the JSON task on standard input.

Runs in an environment of its own, with `torch` and `setfit`.
"""

import contextlib
import json
import sys
import tempfile
import time

import torch
from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments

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
    body = model.model_body[0].auto_model
    body.forward = torch.autocast("cpu", torch.bfloat16, task["bfloat16"])(body.forward)
    rows = Dataset.from_dict({"text": task["texts"], "label": task["labels"]})
    Trainer(model=model, args=settings, train_dataset=rows).train()
times = {"wall": time.perf_counter() - started, "cpu": time.process_time() - processor_started}
json.dump(times | {"answers": list(map(str, model.predict(task["tested"])))}, sys.stdout)
