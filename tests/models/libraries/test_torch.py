"""torch modules and Hugging Face pipelines are called as their owners call them."""

import numpy as np
import pytest

import shapgame as sg
from tests.models.brute import assert_right

torch = pytest.importorskip("torch")
nn = torch.nn
X = np.random.default_rng(0).normal(size=(7, 3))


def network():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(3, 5), nn.Tanh(), nn.Linear(5, 1)).eval()


def caller(module, dtype=torch.float32):
    return lambda rows: module(torch.tensor(rows).to(dtype)).detach().double().numpy()[:, 0]


class Adapted(nn.Linear):
    """Merges an adapter into its weight for evaluation, as LoRA layers do."""

    def __init__(self):
        super().__init__(3, 1)
        self.adapter, self.merged = nn.Parameter(torch.full((1, 3), 1234.567)), False

    def train(self, mode=True):
        super().train(mode)
        if self.merged == mode:
            self.weight.data += -self.adapter.data if mode else self.adapter.data
            self.merged = not mode

    def forward(self, x):
        return super().forward(x) + (0 if self.merged else x @ self.adapter.T)


def test_a_module_with_its_own_train_is_left_as_it_was():
    module = nn.Sequential(Adapted(), nn.Dropout(), nn.BatchNorm1d(1).eval())
    before = {name: tensor.clone() for name, tensor in module.state_dict().items()}
    e = sg.explain(module, X[:1], X)
    assert [part.training for part in module.modules()] == [True, True, True, False]
    assert all(torch.equal(tensor, before[name]) for name, tensor in module.state_dict().items())
    module[0](torch.ones(1, 3)).backward()
    assert module[0].adapter.grad.tolist() == [[1, 1, 1]]
    assert_right(e, caller(module.eval()), X[:1], X, tolerance=1e-2)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
@pytest.mark.parametrize("form", ["frozen", "exported", "exported for any batch"])
def test_a_frozen_or_exported_module(form):
    example = (torch.ones(3, 3),)
    if form == "frozen":
        module = torch.jit.freeze(torch.jit.script(network()))
    else:
        shapes = None if form == "exported" else [{0: torch.export.Dim("rows")}]
        module = torch.export.export(network(), example, dynamic_shapes=shapes).module()
    assert_right(sg.explain(module, X[:2], X[2:]), caller(network()), X[:2], X[2:], tolerance=1e-6)


@pytest.mark.filterwarnings("ignore")
def test_a_quantised_module_takes_float32():
    module = torch.ao.quantization.quantize_dynamic(network(), {nn.Linear})
    # Its rounding depends on the range of the whole batch, so it is only near its original.
    assert_right(sg.explain(module, X[:2], X[2:]), caller(network()), X[:2], X[2:], tolerance=0.03)


def test_a_module_that_needs_integers():
    class Coded(nn.Linear):
        def forward(self, codes):
            return super().forward(nn.functional.one_hot(codes, 3).flatten(1).float())

    module, codes = Coded(6, 1), np.array([[0, 2], [1, 1], [2, 0]], dtype=np.int32)
    e = sg.explain(module, codes[:1], codes)
    assert_right(e, caller(module, torch.int64), codes[:1], codes, tolerance=1e-6)


def test_bfloat16_rows():
    module, rows = network().bfloat16(), torch.tensor(X).bfloat16()
    exact = rows.double().numpy()
    e = sg.explain(module, rows[:2], rows[2:])
    assert_right(e, caller(module, torch.bfloat16), exact[:2], exact[2:], tolerance=1e-2)


def test_a_recurrent_module_takes_rows_of_steps():
    class Last(nn.GRU):
        def forward(self, steps):
            return super().forward(steps)[0][:, -1]

    module, rows = Last(2, 1, batch_first=True), torch.randn(4, 2, 2)
    flat = rows.reshape(4, 4).numpy()
    e = sg.explain(module, rows[:1], rows[1:])
    assert_right(
        e, lambda r: caller(module)(r.reshape(-1, 2, 2)), flat[:1], flat[1:], tolerance=1e-6
    )


def text_pipeline(labels, problem=None, **options):
    transformers = pytest.importorskip("transformers")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "good", "dull", "film"]
    tokenizer = transformers.BertTokenizer({word: i for i, word in enumerate(words)})
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.BertConfig(
        vocab_size=8,
        id2label=dict(enumerate(labels)),
        problem_type=problem,
        initializer_range=1.0,
        **sizes,
    )
    torch.manual_seed(0)
    model = transformers.BertForSequenceClassification(config).eval()
    return transformers.pipeline("text-classification", model, tokenizer=tokenizer, **options)


@pytest.mark.parametrize(
    ("labels", "problem", "options", "names", "unit"),
    [
        (["sad", "glad"], None, {}, ["glad"], "probability"),
        (["sad", "glad", "calm"], None, {}, ["sad", "glad", "calm"], "probability"),
        (["rude", "long"], "multi_label_classification", {}, ["rude", "long"], "probability"),
        (["sad", "glad"], None, {"function_to_apply": "none"}, ["glad"], "score"),
    ],
)
def test_a_text_pipeline_has_its_labels(labels, problem, options, names, unit):
    pipeline = text_pipeline(labels, problem, **options)

    def scores(text):
        return {entry["label"]: entry["score"] for entry in pipeline(text, top_k=None)}

    e = sg.explain(pipeline, "good film", sg.Words())
    assert (e.output_names, e.unit) == (names, unit)
    np.testing.assert_allclose(
        e.predictions.ravel(), [scores("good film")[n] for n in names], atol=1e-4
    )
    v = {text: scores(text)[labels[0]] for text in ("", "good", "film", "good film")}
    first = sg.explain(pipeline, "good film", sg.Words(), target=labels[0])
    good = (v["good"] - v[""] + v["good film"] - v["film"]) / 2
    assert first.values[0, 0] == pytest.approx(good, abs=1e-4) and first.output_names == labels[:1]


def test_a_pipeline_that_is_still_training_is_explained_without_dropout():
    pipeline = text_pipeline(["sad", "glad"])
    expected = sg.explain(pipeline, "good dull film", sg.Words())
    pipeline.model.train()
    e = sg.explain(pipeline, "good dull film", sg.Words())
    assert np.array_equal(e.values, expected.values)
    assert all(part.training for part in pipeline.model.modules())


def test_a_pipelines_prediction_is_its_best_label():
    pipeline = text_pipeline(["sad", "glad", "calm"])
    e = sg.explain(pipeline, "dull film", sg.Words(), output="prediction")
    assert e[0, :, pipeline("dull film")[0]["label"]].predictions == pytest.approx(1)
