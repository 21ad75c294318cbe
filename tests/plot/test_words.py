import numpy as np

import shapgame as sg


def test_bars_over_several_texts_go_by_word_and_not_by_position():
    def model(texts):
        return np.array([3 * text.count("good") - text.count("dull") for text in texts])

    e = sg.explain(model, ["good film", "a dull but good film"], sg.Words())
    ax = sg.plot.bar(e)
    assert [label.get_text() for label in ax.get_yticklabels()][:2] == ["good", "dull"]
    assert [bar.get_width() for bar in ax.containers[1]][:2] == [3, -0.5]
