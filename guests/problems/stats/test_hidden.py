import unittest

import stats


class Edges(unittest.TestCase):
    def test_the_list_is_left_alone(self):
        values = [3, 1, 2]
        stats.median(values)
        self.assertEqual(values, [3, 1, 2])
