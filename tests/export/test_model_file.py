import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.plants import plant, tuned
from woakelm import load_model
from woakelm.errors import LimitError, StorageError, WoaKelmError
from woakelm.export.model_file import model_bytes


@pytest.fixture(scope="module")
def content():
    return model_bytes(tuned(plant(60)).predictor)


def with_member(content, name, change):
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return buffer.getvalue()


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


def test_answers_survive_saving(preset):
    model = tuned(plant(), preset).predictor
    new = plant(seed=1)
    pd.testing.assert_frame_equal(
        load_model(model_bytes(model)).assess(new), model.assess(new), check_exact=True
    )


def test_a_newer_file_is_refused(content):
    newer = with_member(
        content, "manifest.json", lambda text: json.dumps({**json.loads(text), "version": 99})
    )
    with pytest.raises(StorageError, match="version 99, from a newer"):
        load_model(newer)


@pytest.mark.parametrize("array", [np.array([{}], dtype=object), np.ones(7), np.array(["a", "b", "c"])])
def test_a_pickled_or_misshapen_array_is_refused(content, array):
    with pytest.raises(StorageError, match="damaged"):
        load_model(with_member(content, "arrays/0.npy", lambda _: npy(array)))


def test_an_oversized_file_is_refused_unread(content):
    with pytest.raises(LimitError):
        load_model(with_member(content, "manifest.json", lambda _: b" " * 60_000_000))


def test_what_was_written_opens_however_large_but_a_zip_bomb_does_not(content, monkeypatch):
    monkeypatch.setattr("woakelm.export.archive.MOST_UNPACKED_BYTES", 100)
    assert model_bytes(load_model(content)) == content
    with pytest.raises(LimitError):
        load_model(with_member(content, "arrays/0.npy", lambda _: bytes(100_000)))


@given(st.data())
def test_damage_gives_a_refusal_or_the_same_model(content, data):
    place = data.draw(st.integers(0, len(content) - 1))
    tail = data.draw(st.sampled_from([b"", bytes([content[place] ^ 255]) + content[place + 1 :]]))
    try:
        model = load_model(content[:place] + tail)
    except WoaKelmError:
        return
    assert model_bytes(model) == content
