"""SigLIP on a CPU: its two towers as ONNX graphs in 8 bits, built from the published weights."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper
from safetensors import safe_open

from ....base.onnx import open_session, side_by_side

_LAYERS, _HEADS, _WIDTH, _PATCH = 12, 12, 768, 16
_RUNTIME = "com.microsoft"  # ONNX Runtime's own fused operators


class CpuSight:
    """Each tower is built when it is first needed, and runs on several threads."""

    def __init__(self, weights: Path) -> None:
        self._weights = weights

    def pictures(self, pictures: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        return side_by_side(self._picture_tower, pictures)

    def texts(self, tokens: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        return side_by_side(self._text_tower, tokens)

    @cached_property
    def _picture_tower(self) -> "_PictureTower":
        return _PictureTower(self._weights)

    @cached_property
    def _text_tower(self) -> "_TextTower":
        return _TextTower(self._weights)


class _PictureTower:
    def __init__(self, weights: Path) -> None:
        graph = _Graph(weights, "vision_model")
        kernels = graph.read("embeddings.patch_embedding.weight").transpose(2, 3, 1, 0)
        places = graph.read("embeddings.position_embedding.weight")
        places = places + graph.read("embeddings.patch_embedding.bias")
        x = graph.node("MatMul", "input", graph.constant(kernels.reshape(-1, _WIDTH)))
        x = graph.norm(graph.layers(graph.node("Add", x, graph.constant(places))), "post_layernorm")
        matrices = np.split(graph.read("head.attention.in_proj_weight"), 3)
        biases = np.split(graph.read("head.attention.in_proj_bias"), 3)
        inputs = graph.constant(graph.read("head.probe")), x, x
        x = graph.attend(*map(graph.affine, inputs, matrices, biases))
        x = graph.linear(x, "head.attention.out_proj")
        x = graph.node("Add", x, graph.mlp(graph.norm(x, "head.layernorm"), "head.mlp"))
        self._session = graph.session(x)

    def __call__(self, picture: np.ndarray) -> np.ndarray:
        """Encode one (height, width, RGB) picture."""
        rows, columns = (side // _PATCH for side in picture.shape[:2])
        patches = picture.reshape(rows, _PATCH, columns, -1).swapaxes(1, 2)
        patches = patches.reshape(1, rows * columns, -1).astype(np.float32) / 127.5 - 1
        return self._session.run(None, {"input": patches})[0][0, 0]


class _TextTower:
    def __init__(self, weights: Path) -> None:
        graph = _Graph(weights, "text_model")
        places = graph.constant(graph.read("embeddings.position_embedding.weight"))
        x = graph.norm(graph.layers(graph.node("Add", "input", places)), "final_layer_norm")
        self._weights, self._session = weights, graph.session(graph.linear(x, "head"))

    def __call__(self, tokens: np.ndarray) -> np.ndarray:
        with safe_open(self._weights, "numpy") as file:
            table = file.get_slice("text_model.embeddings.token_embedding.weight")
            words = np.concatenate([table[token : token + 1] for token in tokens.tolist()])
        return self._session.run(None, {"input": words[None]})[0][0, -1]


class _Graph:
    """An ONNX graph under construction. Each method adds nodes, and returns their output's name."""

    def __init__(self, weights: Path, tower: str) -> None:
        self._weights, self._tower, self._numbers = weights, tower, count()
        self._nodes: list[Any] = []
        self._arrays: dict[str, np.ndarray] = {}

    def read(self, name: str) -> np.ndarray:
        # The file is opened each time, or its pages would add up in this process's memory.
        with safe_open(self._weights, "numpy") as file:
            return file.get_tensor(f"{self._tower}.{name}")

    def constant(self, array: np.ndarray) -> str:
        name = f"constant{next(self._numbers)}"
        self._arrays[name] = np.ascontiguousarray(array)
        return name

    def node(self, kind: str, *inputs: str, **settings: Any) -> str:
        name = f"value{next(self._numbers)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], **settings))
        return name

    def affine(self, x: str, matrix: np.ndarray, bias: np.ndarray) -> str:
        # Seven bits: with eight, sums overflow on processors that have AVX2 and no VNNI.
        scale = (abs(matrix).max(axis=1) + 1e-9) / 63
        whole = self.constant(np.rint(matrix.T / scale).astype(np.int8))
        # Each token is scaled by itself, since a few are so large that the rest would round to 0.
        sizes = self.node("ReduceMax", self.node("Abs", x), axes=[2])
        inputs = self.node("Div", x, sizes), whole, self.constant(scale)
        x = self.node("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME)
        return self.node("Add", self.node("Mul", x, sizes), self.constant(bias))

    def linear(self, x: str, name: str) -> str:
        return self.affine(x, self.read(f"{name}.weight"), self.read(f"{name}.bias"))

    def norm(self, x: str, name: str) -> str:
        arrays = (self.constant(self.read(f"{name}.{part}")) for part in ("weight", "bias"))
        return self.node("LayerNormalization", x, *arrays, epsilon=1e-6)

    def attend(self, *qkv: str) -> str:
        return self.node("MultiHeadAttention", *qkv, num_heads=_HEADS, domain=_RUNTIME)

    def mlp(self, x: str, name: str) -> str:
        x = self.node("FastGelu", self.linear(x, f"{name}.fc1"), domain=_RUNTIME)
        return self.linear(x, f"{name}.fc2")

    def layers(self, x: str) -> str:
        for name in (f"encoder.layers.{number}" for number in range(_LAYERS)):
            y = self.norm(x, f"{name}.layer_norm1")
            y = self.attend(*(self.linear(y, f"{name}.self_attn.{part}_proj") for part in "qkv"))
            x = self.node("Add", x, self.linear(y, f"{name}.self_attn.out_proj"))
            x = self.node("Add", x, self.mlp(self.norm(x, f"{name}.layer_norm2"), f"{name}.mlp"))
        return x

    def session(self, output: str) -> Any:
        named = []
        for name, array in self._arrays.items():
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            named.append(TensorProto(name=name, dims=array.shape, data_type=kind))
            named[-1].data_location = TensorProto.EXTERNAL
            named[-1].external_data.add(key="location", value="given at run time")
        inputs, outputs = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, None, _WIDTH])]
            for name in ("input", output)
        )
        graph = helper.make_graph(self._nodes, self._tower, inputs, outputs, named)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        return open_session(model.SerializeToString(), self._arrays)
