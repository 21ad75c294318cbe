"""Real models from Hugging Face. The first run downloads them."""

import numpy as np
import pytest
from PIL import Image
from skimage import data, transform

import shapgame as sg

torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")


def test_a_sentiment_model():
    name = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(name)

    @torch.no_grad()
    def log_odds(texts):
        logits = network(**tokenizer(texts, padding=True, return_tensors="pt")).logits
        return logits[:, 1] - logits[:, 0]

    text = "The cast is wonderful, but the plot is boring."
    e = sg.explain(log_odds, text, sg.Words(), budget=128)
    assert e.feature_names[e.values.argmax()] == "wonderful"
    assert e.feature_names[e.values.argmin()] == "boring"
    assert sg.check_local_accuracy(e, log_odds, text, sg.Words())

    pipeline = transformers.pipeline("sentiment-analysis", network, tokenizer=tokenizer)
    e = sg.explain(pipeline, "A boring plot.", sg.Words(), target="NEGATIVE")
    assert e.feature_names[e.values.argmax()] == "boring" and e.output_names == ["NEGATIVE"]
    np.testing.assert_allclose(e.predictions, pipeline("A boring plot.")[0]["score"], atol=1e-5)


def test_an_image_classifier():
    network = transformers.AutoModelForImageClassification.from_pretrained("microsoft/resnet-50")
    image = np.full((128, 256, 3), 0.5, dtype=np.float32)
    image[:, :128] = transform.resize(data.chelsea()[:, 75:375], (128, 128))
    image[:, 128:] = transform.resize(data.brick(), (128, 128))[..., None]

    @torch.no_grad()
    def logits(images):
        scaled = (images - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
        return network(torch.tensor(scaled, dtype=torch.float32).permute(0, 3, 1, 2)).logits

    tabby = network.config.label2id["tabby, tabby cat"]
    e = sg.explain(logits, image, sg.Superpixels(12), target=tabby, budget=64)[0]
    assert np.nonzero(e.source.segments == e.values.argmax())[1].mean() < 128  # on the cat
    assert sg.check_local_accuracy(e, logits, image, sg.Superpixels(12))


def test_an_image_pipeline():
    pipeline = transformers.pipeline("image-classification", "microsoft/resnet-50")
    image = data.chelsea()[::2, ::2]
    halves = np.zeros(image.shape[:2], dtype=int)
    halves[:, 100:] = 1
    best = pipeline(Image.fromarray(image))[0]
    e = sg.explain(pipeline, image, sg.Superpixels(halves), target=best["label"])
    np.testing.assert_allclose(e.predictions, best["score"], atol=1e-4)
