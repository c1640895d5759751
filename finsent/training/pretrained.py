"""Reads a pretrained BERT or RoBERTa encoder from a folder or from the Hugging Face Hub."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from finsent.errors import FinSentError
from finsent.models.weights import Arrays
from finsent.text.pieces import PADDING, WINDOW, Pieces

DEFAULT_BASE = "intfloat/e5-small-v2"
_IMPLEMENTED = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False}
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


def _vocabulary(base: str) -> tuple[dict[str, int], str]:
    """Each piece's row in the encoder's embeddings, and the merges of a byte-pair tokenizer."""
    if path := _file(base, "tokenizer.json"):
        model = json.loads(path.read_bytes())["model"]
        if isinstance(rows := model.get("vocab"), dict):
            pairs = [
                pair if isinstance(pair, str) else " ".join(pair)
                for pair in model.get("merges", [])
            ]
            return rows, "\n".join(pairs)
    elif path := _file(base, "vocab.txt"):
        lines = path.read_text(encoding="utf-8").rstrip("\n").split("\n")
        return {piece: row for row, piece in enumerate(lines)}, ""
    elif (path := _file(base, "vocab.json")) and (merges := _file(base, "merges.txt")):
        header = re.compile(r"\A#version.*\n")
        return json.loads(path.read_bytes()), header.sub("", merges.read_text(encoding="utf-8"))
    raise FinSentError(
        f"{base} has no WordPiece or byte-pair tokenizer in a tokenizer.json, vocab.txt or "
        "vocab.json. Choose a BERT or RoBERTa encoder with --base."
    )


def _check(base: str, config: dict[str, Any], expected: dict[str, Any]) -> None:
    """A setting that the config leaves out has the default of its family, which is implemented."""
    for name, implemented in expected.items():
        if config.get(name) not in (None, implemented):
            raise FinSentError(
                f"{base} has {name} {config[name]}, where FinSent needs {implemented}. "
                "Choose another encoder with --base."
            )


def load(base: str) -> tuple[Pieces, Arrays]:
    """The encoder's vocabulary, and its weights under the names of `networks.Transformer`."""
    config_file = _file(base, "config.json")
    if config_file is None:
        raise FinSentError(
            f"The encoder {base} is not a model folder and could not be downloaded. "
            "Check the name and the connection, or pass a folder with --base."
        )
    try:
        return _convert(base, json.loads(config_file.read_bytes()))
    except KeyError as missing:
        raise FinSentError(
            f"{base} lacks {missing}, so it is no whole BERT or RoBERTa encoder. "
            "Choose another with --base."
        ) from None
    except (ValueError, SafetensorError) as error:
        raise FinSentError(f"A file of {base} is damaged ({error}). Get it again.") from None


def _convert(base: str, config: dict[str, Any]) -> tuple[Pieces, Arrays]:
    row_of_piece, merges = _vocabulary(base)
    family, padding = ("roberta", "<pad>") if merges else ("bert", "[PAD]")
    expected = {"model_type": family, **_IMPLEMENTED, "pad_token_id": row_of_piece[padding]}
    _check(base, config, expected)
    vocabulary = sorted(row_of_piece.keys() - {padding}, key=row_of_piece.__getitem__)
    vocabulary.insert(PADDING, padding)
    pieces, rows = Pieces(vocabulary, merges), [row_of_piece[piece] for piece in vocabulary]
    source = {
        name.removeprefix(f"{family}.")
        .replace(".gamma", ".weight")
        .replace(".beta", ".bias"): tensor
        for name, tensor in _tensors(base).items()
    }
    first = row_of_piece[padding] + 1 if family == "roberta" else 0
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
