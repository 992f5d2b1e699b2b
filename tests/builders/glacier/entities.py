"""Builds a TEMP and its TBLU from one description of an entity."""

import struct
from dataclasses import dataclass, field

from builders.glacier.documents import (
    array, bin1, crc, f32, properties, record, string, u32, variant,
)
from builders.glacier.rpkg import Resource

TEMP_ID, TBLU_ID, FACTORY, BLUEPRINT = 0xA1, 0xB1, 0xF1, 0xF2
BY_ID = -2


def link(index=-1, id=2**64 - 1, scene=-1, exposed=""):
    return record({0: struct.pack("<Q", id) + u32(scene, index), 16: string(exposed)})


def link_value(*arguments, **options):
    return variant("SEntityTemplateReference", 32, link(*arguments, **options))


def number(value):
    return variant("int32", 4, u32(value))


def resource_value(index):
    return variant("ZRuntimeResourceID", 8, u32(0 if index >= 0 else -1, index))


def named(size, items):
    return array(size, [record({0: string(name), 16: value}) for name, value in items.items()])


@dataclass
class SubEntity:
    id: int
    name: str
    parent: int = -1
    values: dict = field(default_factory=dict)
    post_init: dict = field(default_factory=dict)
    platform_values: list = field(default_factory=list)  # (platform, name, variant, post-init)
    aliases: list = field(default_factory=list)  # (original property, entity, property)
    exposed: dict = field(default_factory=dict)  # {name: links}
    interfaces: dict = field(default_factory=dict)
    subsets: dict = field(default_factory=dict)
    editor_only: bool = False

    def factory(self, game):
        fields = {
            0: link(self.parent), 32: u32(0), 40: properties(self.values),
            64: properties(self.post_init),
        }
        if game == 3:
            fields[88] = array(32, [
                record({0: u32(crc(name)), 8: value, 24: u32(platform, is_late)})
                for platform, name, value, is_late in self.platform_values
            ])
        return record(fields)

    def blueprint(self, game):
        def exposed(links):
            return links[0] if game == 1 else record({0: u32(len(links) > 1), 8: array(32, links)})

        aliases = [
            record({0: string(original), 16: u32(entity), 24: string(name)})
            for original, entity, name in self.aliases
        ]
        at = 48 if game == 1 else 56
        return record({
            0: link(self.parent), 32: u32(0), 40: struct.pack("<Q?", self.id, self.editor_only),
            at: string(self.name), at + 16: array(40, aliases),
            at + 40: named(48, {name: exposed(links) for name, links in self.exposed.items()}),
            at + 64: named(24, {name: u32(index) for name, index in self.interfaces.items()}),
            at + 88: named(40, {n: array(4, [*map(u32, of)]) for n, of in self.subsets.items()}),
        })


@dataclass
class Entity:
    """A pin is (source, its pin, target, its pin) and perhaps a constant. Reference 1 of the TEMP
    is the TBLU, and `references` follow it."""

    entities: list
    game: int = 3
    root: int = 0
    references: list = field(default_factory=list)
    scenes: list = field(default_factory=list)  # ids
    overrides: list = field(default_factory=list)  # (link, name, variant)
    pins: list = field(default_factory=list)
    inputs: list = field(default_factory=list)
    outputs: list = field(default_factory=list)
    deletes: list = field(default_factory=list)
    pin_overrides: list = field(default_factory=list)
    pin_deletes: list = field(default_factory=list)

    def scene_indices(self, first):
        return array(4, [u32(first + number) for number in range(len(self.scenes))])

    def temp(self):
        references = [FACTORY, TBLU_ID, *self.references]
        overrides = [
            record({0: owner, 32: u32(crc(name)), 40: value})
            for owner, name, value in self.overrides
        ]
        listed = array(112 if self.game == 3 else 88, [e.factory(self.game) for e in self.entities])
        content = bin1(88, record({
            0: u32(2, 1, self.root), 16: listed, 40: array(56, overrides),
            64: self.scene_indices(len(references)),
        }))
        return Resource(TEMP_ID, "TEMP", content, references + self.scenes)

    def pin_list(self, pins, is_outer=False):
        def pin(source, source_pin, target, target_pin, constant=variant("void")):
            at = 64 if is_outer else 8
            ends = {0: source, 32: target} if is_outer else {0: u32(source, target)}
            names = {at: string(source_pin), at + 16: string(target_pin)}
            return record(ends | names | ({} if self.game == 1 else {at + 32: constant}))

        size = 112 if is_outer else 40 if self.game == 1 else 56
        return array(size, [pin(*parts) for parts in pins])

    def tblu(self):
        listed = [entity.blueprint(self.game) for entity in self.entities]
        fields = {
            0: u32(2, self.root), 8: array(160 if self.game == 1 else 168, listed),
            32: self.scene_indices(1), 56: self.pin_list(self.pins), 80: self.pin_list(self.inputs),
            104: self.pin_list(self.outputs), 128: array(32, self.deletes),
        }
        if self.game > 1:
            fields[152] = self.pin_list(self.pin_overrides, True)
            fields[176] = self.pin_list(self.pin_deletes, True)
        content = bin1(152 if self.game == 1 else 200, record(fields))
        return Resource(TBLU_ID, "TBLU", content, [BLUEPRINT, *self.scenes])

    def loose(self, folder=""):
        return self.temp().loose(folder) | self.tblu().loose(folder)


def stages():
    values = {
        "a": variant("SMatrix43", 48, f32(0, 1, 0, -1, 0, 0, 0, 0, 2, 1, 2, 3)),
        "b": variant("SColorRGB", 12, f32(1, 0, 0.5)),
        "c": resource_value(2),
    }
    only = SubEntity(
        1, "A", values=values, platform_values=[(256, "d", number(1), True)],
        aliases=[("a", 0, "b")], exposed={"E": [link(0)]}, interfaces={"I": 0}, subsets={"S": [0]},
    )
    entity = Entity(
        [only], references=[(9, 0x5F)], scenes=[8], overrides=[(link(BY_ID, 5, 0), "e", number(2))],
        pins=[(0, "Out", 0, "In", number(3))],
        pin_overrides=[(link(0), "O", link(BY_ID, 5, 0), "I")],
    )
    return {"entity": entity.loose("source/")}
