from citeaudit.exhibits.numbers import interval


def test_an_interval_shows_on_which_side_of_zero_it_ends():
    assert interval(-0.052, -0.102, -0.0003, 1, 100, sign=True) == "-5.2 [-10.2, -0.0]"
    assert interval(0.052, 0.3 - 0.1 - 0.2, 0.102, 1, 100, sign=True) == "+5.2 [+0.0, +10.2]"
