"""Type databases: writing small ones, and working out field orders and ids from any."""

import json
from collections import Counter, namedtuple
from functools import cache

from .hashes import murmur3

Field = namedtuple("Field", "key name type category flags")

POINTERS = ("Ref", "cptr", "StreamingRef", "UUIDRef", "WeakPtr")


def first(definition, *spellings, default=None):
    return next((definition[key] for key in spellings if key in definition), default)


def engine_sort(items, swaps_last):
    state = 0

    def sort(low, high):
        nonlocal state
        if low >= high:
            return
        state = (state * 1664525 + 1013904223) % 2**32
        chosen, other = low + (state >> 8) % (high - low), high if swaps_last else low
        items[chosen], items[other] = items[other], items[chosen]
        pivot, i, j = items[high].key, low - 1, high
        while True:
            i = next((k for k in range(i + 1, j) if items[k].key >= pivot), j)
            j = next((k for k in range(j - 1, i, -1) if items[k].key <= pivot), i)
            if i >= j:
                break
            items[i], items[j] = items[j], items[i]
        items[i], items[high] = items[high], items[i]
        sort(low, i - 1)
        sort(i + 1, high)

    sort(0, len(items) - 1)
    return items


class Database:
    def __init__(self, definitions):
        self.definitions = {name: d for name, d in definitions.items() if name[0] != "$"}
        self.has_ids = "kind" not in next(iter(self.definitions.values()))
        for method in ("fields", "digest", "kind", "tail_class"):
            setattr(self, method, cache(getattr(self, method)))

    def text(self):
        return json.dumps(self.definitions, separators=(",", ":")).encode()

    def kind(self, name):
        """class, enum, enum flags, primitive, pointer, array or map; and what it is of."""
        definition = self.definitions.get(name, {})
        if "<" in name or "item_type" in definition:
            outer, _, inner = name[:-1].partition("<")
            outer, inner = definition.get("type", outer), definition.get("item_type", inner)
            if outer in POINTERS:
                return "pointer", inner
            return "map" if outer in ("HashMap", "HashSet") else "array", inner
        kind = first(definition, "kind", "type", default="primitive")
        if kind in ("primitive", "atom"):
            return "primitive", first(definition, "base_type", "parent_type", "base", default=name)
        return kind.replace("compound", "class"), name

    def classes(self):
        return [name for name in self.definitions if self.kind(name)[0] == "class"]

    def bases(self, name):
        listed = self.definitions.get(name, {}).get("bases", [])
        return [(first(base, "name", "type"), base["offset"]) for base in listed]

    def values(self, name):
        return [(v["name"], v["value"]) for v in first(self.definitions[name], "values", "members")]

    def collect(self, name, at):
        for base, offset in self.bases(name):
            yield from self.collect(base, at + offset)
        category = ""
        for item in first(self.definitions[name], "attrs", "members", default=[]):
            category = item.get("category", "" if self.has_ids else category)
            if "name" in item and not item["flags"] & 2:
                yield Field(
                    at + item["offset"], item["name"], item["type"], category, item["flags"]
                )

    def fields(self, name, is_sorted=True):
        """(JSON key, field) in stored order."""
        fields = list(self.collect(name, 0))
        if is_sorted:
            engine_sort(fields, self.has_ids)
        uses, seen, keyed = Counter(field.name for field in fields), Counter(), []
        for field in fields:
            key = (
                f"{field.category}.{field.name}".lstrip(".") if uses[field.name] > 1 else field.name
            )
            seen[key] += 1
            keyed.append((key + f"~{seen[key]}" * (seen[key] > 1), field))
        return keyed

    def tail_class(self, name):
        if "MsgReadBinary" in self.definitions[name].get("messages", []):
            return name
        return next(filter(None, (self.tail_class(base) for base, _ in self.bases(name))), None)

    def effective_flags(self, name):
        inherited = (self.effective_flags(base) for base, _ in self.bases(name))
        return self.definitions.get(name, {}).get("flags") or next(filter(None, inherited), 0)

    def ancestry(self, name, depth=0):
        version = first(self.definitions.get(name, {}), "version", "unknownC", default=0)
        flat = name.replace("<", "_").replace(">", "")
        yield f"{'  ' * depth}{flat} {version:X} {self.effective_flags(name):X}"
        for base, _ in self.bases(name):
            yield from self.ancestry(base, depth + 1)

    def digest(self, name):
        kind, inner = self.kind(name)
        lines = ["RTTIBinaryVersion: 2, Type: " + name.replace("<", "_").replace(">", "")]
        for _, field in self.fields(name) if kind == "class" else ():
            about = f"{field.category or '(none)'} {field.name} {field.flags & 0xDEB}"
            lines.append(f"Attr: {self.digest(field.type).hex()} {about}")
        lines += self.ancestry(name)
        if kind == "enum":
            lines.append(f"Enum-Size: {self.definitions[name]['size']}")
        if kind.startswith("enum"):
            lines += (f"Enumeration-Value: {value} {label}" for label, value in self.values(name))
        if kind in ("array", "map"):
            lines.append(f"Contained-Type: {self.digest(inner).hex()}")
        return murmur3("".join(line + "\n" for line in lines).encode())

    def type_id(self, name):
        return int.from_bytes(self.digest(name)[:8], "little")


def define(classes, enums=None, has_ids=False, tails=()):
    """`classes` is {"Name" or "Name:Base": "Field:type Category.Field:type@offset ..."}."""
    kind, fields, values = (
        ("type", "members", "members") if has_ids else ("kind", "attrs", "values")
    )
    definitions = {}
    for heading, body in classes.items():
        name, *bases = heading.split(":")
        definition = definitions[name] = {kind: "class", "version": 0, fields: []}
        if bases:
            definition["bases"] = [{"name": base, "offset": 0} for base in bases]
        if name in tails:
            definition["messages"] = ["MsgReadBinary"]
        for number, word in enumerate(body.split()):
            label, type, *offset = word.replace("@", ":").split(":")
            category, _, label = label.rpartition(".")
            item = {"name": label, "type": type, "flags": 0}
            item["offset"] = int(offset[0]) if offset else 64 + 4 * number
            if category and has_ids:
                item["category"] = category
            elif category:
                definition[fields].append({"category": category})
            definition[fields].append(item)
    for name, (size, members) in (enums or {}).items():
        definitions[name] = {
            kind: "enum flags" if name.endswith("Flags") else "enum",
            "size": size,
            values: [{"name": label, "value": value} for label, value in members.items()],
        }
    return Database(definitions)


def define_framed(classes, enums=None, tails=(), uuid_offset=12):
    """The same with ids, and with RTTIRefObject. Death Stranding has its UUID at 8."""
    roots = {
        "GGUUID": " ".join(f"Data{i}:uint8" for i in range(16)),
        "RTTIRefObject": f"General.ObjectUUID:GGUUID@{uuid_offset}",
    }
    return define(roots | classes, enums, True, tails)
