"""Keywords, signatures, docstrings, stubs and the manual agree with each other and with the flags."""

import ast
import doctest
import inspect
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import weft
from module_case import TORUS, ModuleTest, without_times
from weft_command import SOURCE

# The functions that stand for a command, and its flags that they have in another form or not at all.
COMMANDS = {
    "info": ("info", ""),
    "convert": ("convert", ""),
    "route": ("route repair verify write_routing", "from"),
    "check": ("read_routing verify write_routing", ""),
    "compare": ("compare", "html"),
    "trace": ("trace", ""),
    "traffic": ("traffic", "html"),
    "osu": ("osu", ""),
    "nccl": ("nccl", ""),
    "sweep": ("sweep", "html shard slurm merge"),
    "plan": ("plan", "html"),
    "diagnose": ("diagnose", "html"),
}
KEYS_OF_FLAGS = {"job": "jobs", "growth": "growth_percent", "adapters": "adapters_per_host",
                 "workload": "workloads"}


def parameters_of(name: str) -> list[str]:
    return [*inspect.signature(getattr(weft, name)).parameters]


class Keywords(ModuleTest):
    def test_every_flag_is_a_keyword(self) -> None:
        manual = {command["name"]: command["arguments"] for command in self.weft_json("manual")["commands"]}
        for command, (functions, others) in COMMANDS.items():
            names = [argument["names"][-1] for argument in manual[f"weft {command}"]]
            flags = {name[2:].replace("-", "_") for name in names if name.startswith("--")}
            keywords = {name.rstrip("_") for one in functions.split() for name in parameters_of(one)}
            with self.subTest(command):
                self.assertEqual({KEYS_OF_FLAGS.get(flag, flag) for flag in flags} - keywords,
                                 {"help", "json", *others.split()})

    def test_stubs_and_docstrings_have_the_real_keywords(self) -> None:
        stubs = ast.parse(Path(weft.__file__).with_name("_commands.pyi").read_text())
        functions = [node for node in stubs.body if isinstance(node, ast.FunctionDef)]
        self.assertEqual({function.name for function in functions} | {"blank_table"},
                         {name for name in weft.__all__ if inspect.isfunction(getattr(weft, name))})
        for function in functions:
            arguments = function.args.args + function.args.kwonlyargs
            self.assertEqual([argument.arg for argument in arguments], parameters_of(function.name))
            for argument in function.args.kwonlyargs:
                self.assertIn(f"\n    {argument.arg}: ", getattr(weft, function.name).__doc__)

    def test_the_defaults_that_are_shown_are_the_real_ones(self) -> None:
        for name, arguments in {"compare": [TORUS], "sweep": [TORUS], "diagnose": [TORUS]}.items():
            function = getattr(weft, name)
            defaults = {key: one.default for key, one in inspect.signature(function).parameters.items()
                        if one.kind == one.KEYWORD_ONLY}
            self.assertEqual(*(without_times(function(*arguments, **given)) for given in ({}, defaults)))

    def test_a_type_checker_reads_the_stubs(self) -> None:
        Path("user.py").write_text("import weft\nweft.route('x', 'sssp', lanes=2)\nweft.route('x', lane=2)\n"
                                   "weft.sweep('x', fail_links=[1, '2%'], seeds='many')\n")
        package = Path(weft.__file__).parents[1]
        finished = self.run_program("env", "-u", "PYTHONPATH", f"MYPYPATH={package}", "mypy", "user.py",
                                    "--no-site-packages", "--ignore-missing-imports",
                                    "--follow-imports=silent")
        self.assertEqual([line.split(":")[1] for line in finished.stdout.splitlines() if ": error" in line],
                         ["3", "4"], finished.stdout)

    def test_bad_keywords(self) -> None:
        cases: list[tuple[dict[str, Any], type[Exception], str]] = [
            ({"lane": 2}, TypeError, "unexpected keyword 'lane'; choose from engine, lanes"),
            ({"lanes": 20}, weft.InputError, "^lanes: expected a whole number from 1 to 15, found 20"),
            ({"lanes": "2"}, weft.InputError, "^lanes: expected a whole number"),
            ({"lanes": float("nan")}, weft.InputError, "^lanes: expected a finite number"),
            ({"lanes": np.arange(2)}, TypeError, "^lanes: expected int"),
            ({"forwarding": "hashd"}, weft.InputError, "hashed"),
            ({"engine": "weav"}, weft.InputError, "weave"),
            ({"sl2vl": "a", "qos": "b"}, weft.InputError, "not both"),
            ({"threads": 0}, weft.InputError, "^threads: ")]
        for keywords, error, message in cases:
            with self.subTest(keywords), self.assertRaisesRegex(error, message):
                weft.route(TORUS, **keywords)
        self.assertEqual(weft.verify(TORUS, weft.route(TORUS, lanes=np.uint8(1), qos=None)).lanes, 1)

    def test_the_manual(self) -> None:
        text = (SOURCE / "docs/python.md").read_text().replace("```", "")
        page = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
        result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(page)
        self.assertEqual((result.failed, result.attempted > 10), (0, True))
        for name in weft.__all__:
            self.assertRegex(text, rf"\b{name}\b")


if __name__ == "__main__":
    unittest.main()
