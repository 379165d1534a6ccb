"""Holds the JSON Schemas and Weft's readers together.

samples/ has a file for each schema. At each place in it, a wrong key or value makes Weft say what it would
take there, and that must be what the schema says.
"""

import copy
import json
import re
import unittest
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import jsonschema  # type: ignore[import]
from weft_command import SOURCE, ScratchTest

Place = tuple[str | int, ...]
NONSENSE = "z" * 20
ABSENT = object()

# Commands that read file.json and then stop soon.
READERS = {
    "fabric": "info file.json",
    "scenario": "run file.json empty.json",
    "catalogue": "plan --catalogue file.json --hosts 4 --families fattree",
    "requirements": "plan file.json --catalogue empty.json",
    "ethernet-rules": "discover eth --emulate mesh:dims=2 --rules file.json",
    "ethernet-devices": "snmp export mesh:dims=2 --out walks --devices file.json",
    "snmp-credentials": "discover eth --emulate mesh:dims=2 --credentials file.json",
}
SCHEMAS = {path.name: json.loads(path.read_text()) for path in (SOURCE / "schemas").glob("*.schema.json")}


def validator(kind: str) -> Any:
    name = f"{kind}.schema.json"
    store = {f"file:///{other}": schema for other, schema in SCHEMAS.items()}
    resolver = jsonschema.RefResolver(f"file:///{name}", SCHEMAS[name], store)
    return jsonschema.Draft202012Validator(SCHEMAS[name], resolver=resolver)


def sample(kind: str) -> Any:
    return json.loads((SOURCE / "tests/install/samples" / f"{kind}.json").read_text())


def changed(document: Any, place: Place, value: Any) -> Any:
    holder = [copy.deepcopy(document)]
    parent: Any = holder
    *steps, last = (0, *place)
    for step in steps:
        parent = parent[step]
    if value is ABSENT:
        del parent[last]
    else:
        parent[last] = value
    return holder[0]


def places(value: Any, schema: Any, file: str, place: Place = ()) -> Iterator[tuple[Place, Any, Any]]:
    """Each part of `value`, with each schema that applies to it."""
    def fits(part: Any) -> bool:
        return bool(validator(file.removesuffix(".schema.json")).evolve(schema=part).is_valid(value))

    yield place, value, schema
    if "$ref" in schema:
        other, section, name = re.split("#?/", schema["$ref"])
        yield from places(value, SCHEMAS[other or file][section][name], other or file, place)
    branches = schema.get("allOf", []) + [part for part in schema.get("anyOf", []) if fits(part)]
    if "if" in schema:
        branches.append(schema.get("then" if fits(schema["if"]) else "else", {}))
    for branch in branches:
        yield from places(value, branch, file, place)
    for key, part in schema.get("properties", {}).items():
        if key in value:
            yield from places(value[key], part, file, (*place, key))
        elif "minimum" in part or "enum" in part:  # so that a new setting needs no place in a sample
            yield (*place, key), None, part
    for index, item in enumerate(value if "items" in schema else []):
        yield from places(item, schema["items"], file, (*place, index))


def parts(schema: Any) -> Iterator[Any]:
    if isinstance(schema, dict):
        yield schema
    if isinstance(schema, (dict, list)):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from parts(part)


def is_probed(schema: Any) -> bool:
    return schema.get("additionalProperties") is False or "enum" in schema or "minimum" in schema


class Schemas(ScratchTest):
    def refusal(self, kind: str, document: Any) -> str:
        """What Weft has against the file; empty if nothing."""
        (self.folder / "empty.json").touch()
        (self.folder / "file.json").write_text(json.dumps(document, indent=1))
        message = str(self.weft_json(*READERS[kind].split()).get("error", ""))
        return message if message.startswith("file.json") else ""

    def refused_by_both(self, kind: str, document: Any) -> str:
        self.assertFalse(validator(kind).is_valid(document), "the schema takes it")
        message = self.refusal(kind, document)
        self.assertTrue(message, "Weft takes it")
        return message

    def probe_keys(self, kind: str, place: Place, value: Any, schema: Any) -> set[str]:
        """Returns the keys that Weft takes at this place."""
        whole = sample(kind)
        message = self.refused_by_both(kind, changed(whole, (*place, NONSENSE), 1))
        required = schema.get("required", [])
        for key in required:
            self.refused_by_both(kind, changed(whole, (*place, key), ABSENT))
        least = changed(whole, place, {key: value[key] for key in required})
        if validator(kind).is_valid(least):
            self.assertNotRegex(self.refusal(kind, least), "the key .* is missing")
        return set(message.partition("choose from ")[2].split(", "))

    def probe_choices(self, kind: str, place: Place, schema: Any) -> None:
        message = self.refused_by_both(kind, changed(sample(kind), place, NONSENSE))
        if "choose from " in message:
            self.assertCountEqual(message.partition("choose from ")[2].split(", "), schema["enum"])
            return
        for choice in schema["enum"]:
            self.assertNotRegex(self.refusal(kind, changed(sample(kind), place, choice)), "expected|must be")

    def probe_range(self, kind: str, place: Place, schema: Any) -> None:
        message = self.refused_by_both(kind, changed(sample(kind), place, -1))
        said = re.search(r"a (whole )?number from (\S+) to (\S+),", message)
        assert said, message
        self.assertEqual("integer" if said[1] else "number", schema["type"])
        if place[-1] == "port":  # Weft's range is that of the node at hand
            return
        self.assertEqual(float(said[2]), schema["minimum"])
        self.assertEqual(float(said[3]), schema.get("maximum", max(float(said[3]), 2**32 - 1)))

    def test_schemas_are_well_formed_and_describe_every_key(self) -> None:
        self.assertCountEqual(SCHEMAS, [f"{kind}.schema.json" for kind in READERS])
        for schema in SCHEMAS.values():
            jsonschema.Draft202012Validator.check_schema(schema)
        for part in parts(SCHEMAS):
            if part.get("additionalProperties") is False:
                for key, member in part["properties"].items():
                    self.assertTrue({"description", "$ref", "const"} & set(member), key)

    def test_schemas_take_the_same_keys_and_values_as_weft(self) -> None:
        probed: set[int] = set()
        keys: dict[int, set[str]] = defaultdict(set)  # a stage's figures depend on its settings
        for kind in READERS:
            validator(kind).validate(sample(kind))
            self.assertEqual(self.refusal(kind, sample(kind)), "")
            file = f"{kind}.schema.json"
            for place, value, schema in places(sample(kind), SCHEMAS[file], file):
                if (id(schema) in probed and "expect" not in place[-1:]) or not is_probed(schema):
                    continue
                probed.add(id(schema))
                with self.subTest(kind=kind, place=place):
                    if "enum" in schema:
                        self.probe_choices(kind, place, schema)
                    elif "minimum" in schema:
                        self.probe_range(kind, place, schema)
                    else:
                        keys[id(schema)] |= self.probe_keys(kind, place, value, schema)
        # Messages about credentials quote nothing, lest they show a password.
        for part in parts({**SCHEMAS, "snmp-credentials.schema.json": None}):
            if id(part) in keys:
                self.assertEqual(keys[id(part)], set(part["properties"]) - {"$schema"})
        left_out = [part for part in parts(SCHEMAS) if is_probed(part) and id(part) not in probed]
        self.assertEqual(left_out, [], "no sample reaches these")

    def test_a_misspelt_key_gets_the_nearest(self) -> None:
        cases: list[tuple[str, Place, str]] = [
            ("fabric", ("cabels",), "cables"), ("fabric", ("nodes", 0, "Ports"), "ports"),
            ("scenario", ("stage",), "stages"), ("scenario", ("stages", 3, "engine"), "engines"),
            ("scenario", ("stages", 3, "expect", "maxload"), "max_load"),
            ("catalogue", ("cables", 0, "reach"), "reach_m"), ("requirements", ("host",), "hosts"),
            ("ethernet-rules", ("disabled",), "disable"),
            ("ethernet-devices", ("devices", 0, "quirk"), "quirks")]
        for kind, place, meant in cases:
            message = self.refused_by_both(kind, changed(sample(kind), place, 1))
            self.assertRegex(message, rf"^file.json:\d+: .*'{place[-1]}'; did you mean '{meant}'\?")

    def test_bad_files_fail_both(self) -> None:
        cases: list[tuple[str, Place, Any]] = [
            ("fabric", ("version",), 3), ("fabric", ("nodes", 0, "guid"), "sixteen"),
            ("fabric", ("nodes", 0, "$schema"), "only at the top"), ("fabric", ("cables",), {}),
            ("scenario", ("stages",), []), ("scenario", ("version",), ABSENT),
            ("scenario", ("stages", 0, "expect", "hosts"), "two"),
            ("scenario", ("stages", 0, "expect", "hosts"), {}),
            ("scenario", ("stages", 3, "engines"), []), ("scenario", ("stages", 5, "qos"), "and sl2vl"),
            ("scenario", ("stages", 6, "matrix"), "and a pattern"),
            ("scenario", ("stages", 6, "loads"), [1]), ("catalogue", ("switches",), []),
            ("catalogue", ("cables", 0, "price"), "12"), ("ethernet-rules", ("format",), ABSENT),
            ("snmp-credentials", ("credentials", 0, "auth_password"), "short")]
        for kind, place, value in cases:
            with self.subTest(kind=kind, place=place):
                self.refused_by_both(kind, changed(sample(kind), place, value))

    def test_shipped_and_written_files_are_valid(self) -> None:
        self.shell(f"""
            for spec in fattree:radix=4,levels=3,lmc=1 rail:radix=8,rails=2 dragonfly:routers=2 chebyshev; do
              weft convert $spec --to json -o ${{spec%:*}}.json
            done
            weft anonymize fattree.json --to json -o anonymous.json
            weft discover ib --emulate rail.json --to json -o found.json
            weft plan --catalogue {SOURCE}/examples/planning/catalogue.json --hosts 20 --out order
            echo '{{"fabric": "torus:dims=5", "stages": [{{"stage": "info", "expect": {{"hosts": 0}}}}]}}' \\
              >a.json
            weft shrink a.json -o shrunk.json""")
        paths = [path for top in (SOURCE / "scenarios", SOURCE / "examples", self.folder)
                 for path in top.rglob("*.json")]
        self.assertGreater(len(paths), 40)
        for path in paths:
            with self.subTest(path=path):
                document = json.loads(re.sub(r"(?m)^\s*//.*", "", path.read_text()))
                validator(document.get("format", "weft-scenario").removeprefix("weft-")).validate(document)


if __name__ == "__main__":
    unittest.main()
