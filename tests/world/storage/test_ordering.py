"""The numbers that keep things in order, when each has a file of its own."""

from hypothesis import given
from hypothesis import strategies as st

from pyrelago.world.storage.format.ordering import order_numbers

IDS = st.lists(st.sampled_from("abcdefghijkl"), unique=True)


@given(IDS, st.dictionaries(st.sampled_from("abcdefghijkl"), st.sampled_from([1, 1, 2, 2.5, 3, 1e17, -4])))
def test_the_numbers_give_the_order_whatever_the_earlier_ones_were(ids, previous):
    assert [id for _, id in sorted(zip(order_numbers(ids, previous), ids, strict=True))] == ids


def test_adding_removing_or_moving_one_thing_changes_no_others_number():
    before = dict(zip("abcd", [1, 2, 2, 7], strict=True))
    assert order_numbers("acd", before) == [1, 2, 7]
    assert order_numbers("xabcydz", before) == [0, 1, 2, 2, 4.5, 7, 8]
    assert order_numbers("dabc", before) == [0, 1, 2, 2]
