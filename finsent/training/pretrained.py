"""Reads a pretrained BERT or RoBERTa encoder from a folder or from the Hugging Face Hub."""

import json
import re
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from finsent.errors import FinSentError
from finsent.models.weights import Arrays
from finsent.text.pieces import PADDING, WINDOW, Pieces

DEFAULT_BASE = "intfloat/e5-small-v2"
_PARTS = {"mix": "attention.output.dense", "up": "intermediate.dense", "down": "output.dense"}
_NORMS = {"norm1": "attention.output.LayerNorm", "norm2": "output.LayerNorm"}


def _file(base: str, name: str) -> Path | None:
    if Path(base).is_dir():
        return path if (path := Path(base, name)).is_file() else None
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(base, name))
    except Exception:  # The client raises several unrelated types for "cannot be had".
        return None


def _tensors(base: str) -> Arrays:
    if path := _file(base, "model.safetensors"):
        return load_file(path)
    if not (path := _file(base, "pytorch_model.bin")):
        raise FinSentError(f"{base} has no model.safetensors. Choose another with --base.")
    try:
        import torch
    except ImportError:
        raise FinSentError(
            f"{base} keeps its weights in PyTorch's format. Run `pip install torch` to read them."
        ) from None
    state = torch.load(path, map_location="cpu", weights_only=True)
    return {name: tensor.float().numpy() for name, tensor in state.items()}


def _pieces(base: str, family: str) -> tuple[Pieces, list[int]]:
    """The vocabulary with its padding first, and each piece's row in the encoder's embeddings."""
    if family == "bert" and (words := _file(base, "vocab.txt")):
        vocabulary = words.read_text(encoding="utf-8").rstrip("\n").split("\n")
        return Pieces(vocabulary), list(range(len(vocabulary)))
    if family == "roberta" and (words := _file(base, "vocab.json")):
        rows = json.loads(words.read_text(encoding="utf-8"))
        vocabulary = sorted(rows.keys() - {"<pad>"}, key=rows.get)
        vocabulary.insert(PADDING, "<pad>")
        if merges := _file(base, "merges.txt"):
            pairs = re.sub(r"\A#version.*\n", "", merges.read_text(encoding="utf-8"))
            return Pieces(vocabulary, pairs), [rows[piece] for piece in vocabulary]
    raise FinSentError(
        f"{base} is not a BERT encoder with a vocab.txt, or a RoBERTa encoder with a vocab.json "
        "and a merges.txt. Choose one that is."
    )


def load(base: str) -> tuple[Pieces, Arrays]:
    """The encoder's vocabulary, and its weights under the names of `networks.transformer`."""
    config_file = _file(base, "config.json")
    if config_file is None:
        raise FinSentError(
            f"The encoder {base} is not a model folder and could not be downloaded. "
            "Check the name and the connection, or pass a folder with --base."
        )
    config = json.loads(config_file.read_text(encoding="utf-8"))
    family = config.get("model_type")
    pieces, rows = _pieces(base, family)
    source = {
        name.removeprefix(f"{family}.")
        .replace(".gamma", ".weight")
        .replace(".beta", ".bias"): tensor
        for name, tensor in _tensors(base).items()
    }
    first = config["pad_token_id"] + 1 if family == "roberta" else 0
    positions = source["embeddings.position_embeddings.weight"][first:][: WINDOW + 2]
    arrays = {
        "pieces.embeddings": source["embeddings.word_embeddings.weight"][rows],
        "positions.embeddings": positions + source["embeddings.token_type_embeddings.weight"][0],
        "norm.gamma": source["embeddings.LayerNorm.weight"],
        "norm.beta": source["embeddings.LayerNorm.bias"],
        "heads": np.array([config["num_attention_heads"]]),
    }
    for index in range(config["num_hidden_layers"]):
        ours, theirs = f"block{index}", f"encoder.layer.{index}"
        for part, name in (("kernel", "weight"), ("bias", "bias")):
            roles = [f"{theirs}.attention.self.{role}.{name}" for role in ("query", "key", "value")]
            arrays[f"{ours}_qkv.{part}"] = np.concatenate([source[role] for role in roles]).T
            for layer, path in _PARTS.items():
                arrays[f"{ours}_{layer}.{part}"] = source[f"{theirs}.{path}.{name}"].T
        for layer, path in _NORMS.items():
            arrays[f"{ours}_{layer}.gamma"] = source[f"{theirs}.{path}.weight"]
            arrays[f"{ours}_{layer}.beta"] = source[f"{theirs}.{path}.bias"]
    return pieces, {name: array.astype(np.float32) for name, array in arrays.items()}
