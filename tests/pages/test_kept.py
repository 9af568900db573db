import weakref

import numpy as np

from pages.common.kept import kept


class Record:
    pass


def test_work_is_done_once_and_goes_with_its_record():
    def work(record, size):
        return np.zeros(size)

    record = Record()
    value = weakref.ref(kept(work, record, 3))
    assert kept(work, record, 3) is value()
    assert len(kept(work, record, 4)) == 4
    assert kept(work, Record(), 3) is not value()
    del record
    assert value() is None
