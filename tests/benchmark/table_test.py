"""Checks the rows of the benchmark's table against the headers, without running them."""

import unittest
from collections import Counter

from case import Operand, Same, Saved
from cases import all_cases
from prototypes import parameters

# What a row may give for each C type. The remaining types are integers.
KINDS = {
    "aclTensor*": Operand | Same | Saved | None,
    "aclScalar*": int | float | None,
    "aclDataType": str,
    "char*": str | None,
    "double": int | float,
    "float": int | float,
}


class TableTest(unittest.TestCase):
    def test_no_two_cases_have_one_title(self) -> None:
        titles = Counter(case.title for case in all_cases())
        self.assertEqual([title for title, count in titles.items() if count > 1], [])

    def test_each_row_fits_its_prototype(self) -> None:
        cases = all_cases()
        for case in cases + [case.forward for case in cases if case.forward]:
            with self.subTest(case.title):
                compile(f"({case.pytorch})", case.title, "eval")
                compile(case.setup, case.title, "exec")
                self.assertTrue(case.outputs)
                declared = parameters(case.operator)
                self.assertEqual(len(case.arguments), len(declared), declared)
                for (c_type, name), value in zip(declared, case.arguments, strict=True):
                    other = tuple | None if c_type.endswith("*") else int
                    self.assertIsInstance(value, KINDS.get(c_type, other), name)


if __name__ == "__main__":
    unittest.main()
