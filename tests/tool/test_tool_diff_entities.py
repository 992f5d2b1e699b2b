"""diff, conflicts and refs on HITMAN's entities and lists of resources."""

from dataclasses import replace

import pytest
from builders.glacier.documents import f32, variant
from builders.glacier.entities import Entity, SubEntity, link_value, number, resource_value
from builders.glacier.resources import mati, prim, texture_slot, u64
from builders.glacier.rpkg import Resource, package
from tool.running import complaint, lines, report, tool

TEMP, TBLU = f"{0xA1:016X}.TEMP", f"{0xB1:016X}.TBLU"
LAMP = f"entities[Lamp {0x15:016x}]"


def scene(power=1, inserted=False, name="Lamp", pin="Show", red=1.0):
    """Each of 20 sub-entities is wired to the one before it, and is its child."""
    first = int(inserted)
    entities = [SubEntity(0x99, "New")] * first + [
        SubEntity(
            0x10 + n, f"Part{n}", first + n - 1 if n else -1, {"m_rOther": link_value(first + n)}
        )
        for n in range(20)
    ]
    values = {"m_nPower": number(power), "m_Tint": variant("SColorRGB", 12, f32(red, 0, 0))}
    entities[first + 5] = replace(entities[first + 5], name=name, values=values)
    pins = [(first + n, "On", first + n - 1, pin if n == 5 else "Show") for n in range(1, 20)]
    return Entity(entities, root=first, pins=pins)


@pytest.fixture
def names(folder):
    data = folder({"properties.txt": b"m_nPower\nm_Tint\n"})
    return f"-odata={data}"


@pytest.fixture
def diff(folder, names):
    def run(new, *options):
        return lines("diff", names, *options, folder(scene().loose()), folder(new), status=1)

    return run


def test_labels_name_the_entity_and_the_property(diff):
    assert diff(scene(power=2).loose(), "--labels") == [
        f"{TEMP}.entity.json: {LAMP}.properties.m_nPower.value: 1 -> 2"
    ]


def test_without_labels_the_plain_view_is_compared(diff):
    assert diff(scene(power=2).loose()) == [
        f"{TEMP}.json: subEntities[5].propertyValues[0].value.$val: 1 -> 2"
    ]


def test_an_added_sub_entity_is_one_line_for_each_file(diff):
    changes = [
        line for line in diff(scene(inserted=True).loose(), "--labels") if ".meta" not in line
    ]
    assert [line.split(": ")[:2] for line in changes] == [
        [f"{name}.entity.json", f"entities[New {0x99:016x}]"] for name in (TEMP, TBLU)
    ]


def test_a_change_of_only_the_blueprint(diff):
    assert diff(scene(name="Lamb", pin="Hide").loose(), "--labels") == [
        f"{TBLU}.entity.json: {LAMP.replace('Lamp', 'Lamb')}.{change}"
        for change in (
            'name: "Lamp" -> "Lamb"',
            f'events.On.Hide: (none) -> ["{0x14:016x}"]',
            f'events.On.Show: ["{0x14:016x}"] -> (none)',
        )
    ]


def test_a_change_that_rounding_would_hide_is_shown(diff):
    *_, tint = diff(scene(power=2, red=0.9999).loose(), "--labels")
    assert tint.endswith('m_Tint.value: "#ff0000" -> {"r": 0.9999, "g": 0, "b": 0}')


def test_without_its_blueprint_a_factory_is_compared_as_it_is(folder, names):
    old, new = (folder(entity.temp().loose()) for entity in (scene(), scene(power=2)))
    [line] = lines("diff", "--labels", names, old, new, status=1)
    assert line.startswith(f"{TEMP}.json: subEntities[5].propertyValues[")


@pytest.mark.parametrize("runtime", ["", "Runtime/"])
def test_a_mod_and_a_patch_use_the_games_blueprint(folder, names, runtime):
    changed = scene(power=2).temp()
    game = {f"{runtime}chunk0.rpkg": package([scene().temp(), scene().tblu()])}
    patch = {f"{runtime}chunk0patch1.rpkg": package([changed], deletions=[])}
    for sides in (
        ("--mod", folder(game), folder(changed.loose("content/chunk0/"))),
        ("--mod", folder(game), folder({changed.name: changed.data})),
        ("--mod", folder(game), folder({"chunk0patch1.rpkg": package([changed], deletions=[])})),
        ("-omerge", folder(game), folder(game | patch), "*.TEMP.json"),
    ):
        [change] = report("diff", "--labels", names, *sides, status=1)
        assert change["path"].endswith(f"{TEMP}.entity.json")
        assert change["field"] == f"entities.{0x15:016x}.properties.m_nPower.value"
        assert change["label"] == f"{LAMP}.properties.m_nPower.value"


def test_mods_conflict_over_values_and_not_over_indices(folder, names):
    game = folder({"chunk0.rpkg": package([scene().temp(), scene().tblu()])})
    mods = [folder(scene(power=2, inserted=True).loose()), folder(scene(power=3).loose())]
    conflicts = report("conflicts", names, game, *mods, status=1)
    [value] = [conflict for conflict in conflicts if conflict["kind"] == "value"]
    assert (value["game"], [mod["new"] for mod in value["mods"]]) == (1, [2, 3])


@pytest.mark.parametrize("is_packaged", [False, True])
def test_refs_follows_a_list_of_preloads(folder, is_packaged):
    resources = [Resource(1, "PREL", u64(2, 1, 3)), Resource(3, "JSON", b"1")]
    loose = resources[0].loose() | resources[1].loose()
    source = folder({"chunk0.rpkg": package(resources)} if is_packaged else loose)
    assert any(f"{3:016}.JSON" in line for line in lines("refs", source, f"{1:016}"))
    assert any(f"{1:016}.PREL" in line for line in lines("refs", source, f"{3:016}"))


def test_a_mods_model_with_no_meta_keeps_the_games_references(folder):
    game = folder({"Runtime/chunk0.rpkg": package([Resource(1, "PRIM", prim(), [7])])})
    mod = folder({f"{1:016}.prim": prim([{"indices": (2, 1, 0)}])})
    assert [change["field"] for change in report("diff", "--mod", game, mod, status=1)] == [
        "meshes[0].$murmur3"
    ]


def test_one_file_uses_the_blueprint_beside_it(folder, names):
    old, new = (folder(e.loose()) / TEMP for e in (scene(), scene(power=2, inserted=True)))
    game = folder({"chunk0.rpkg": package([scene().temp(), scene().tblu()])})
    for sides in (old, new), ("--mod", game, new):
        assert {c["label"] for c in report("diff", "--labels", names, *sides, status=1)} == {
            f"entities[New {0x99:016x}]", f"{LAMP}.properties.m_nPower.value"
        }
    assert '"name": "New",' in map(str.strip, lines("cat", new, f"{TEMP}.entity.json"))


def test_a_glob_matches_the_path_that_is_printed(folder, names):
    old, new = (folder(entity.loose()) for entity in (scene(), scene(power=2, pin="Hide")))
    for glob, files in ("*.entity.json", {TEMP, TBLU}), (f"/{TBLU}.entity.json", {TBLU}):
        changes = report("diff", "--labels", old, new, glob, status=1)
        assert {change["path"] for change in changes} == {f"{f}.entity.json" for f in files}
    game = folder({"chunk0.rpkg": package([scene().temp(), scene().tblu()])})
    assert len(lines("diff", "--labels", "--mod", game, new, "*.TEMP.entity.json", status=1)) == 1
    assert lines("diff", "--labels", game, game, "*.entity.json") == []
    assert "nothing matches" in complaint("diff", old, new, "*.entity.json")


@pytest.mark.parametrize("globs", [[], ["*.entity.json"]])
def test_falling_back_to_indices_is_told_with_its_cause(folder, globs):
    game = folder({"chunk0.rpkg": package([scene().temp(), scene().tblu()])})
    mod = folder(scene(inserted=True).temp().loose())
    done = tool("diff", "--labels", "--mod", game, mod, *globs, status=1)
    assert f"{TEMP}.json: rootEntityIndex: 0 -> 1" in done.stdout.decode().splitlines()
    [warning] = done.stderr.decode().splitlines()
    assert f"{TEMP}.json: it is compared by its indices, since in the mod: its TBLU" in warning
    assert "it has 20 sub-entities, and the TEMP has 21" in warning


def test_refs_takes_references_and_their_targets_from_the_base(folder):
    entity = scene()
    game = folder({"Runtime/chunk0.rpkg": package([entity.temp(), entity.tblu()])})
    bare = {TEMP: entity.temp().data}
    unknown = f"missing\t{0xF1:016X}"
    assert lines("refs", f"-obase={game}", folder(bare), TEMP) == [
        f"at\t{TEMP}", f"in_base\tRuntime/chunk0/TBLU/{TBLU}", unknown
    ]
    assert lines("refs", f"-obase={game}", folder(bare | entity.tblu().loose()), TBLU)[-1] == (
        f"used_by\t{TEMP}"
    )
    loose_game, mod = folder(entity.loose()), folder(entity.temp().loose())
    assert report("refs", f"-obase={loose_game}", mod, TEMP)["in_base"] == [TBLU]


def entity_that_uses(target):
    lamp = SubEntity(0x15, "Lamp", values={"m_Tint": resource_value(2)})
    entity = Entity([lamp], references=[target])
    return [entity.temp(), entity.tblu()]


def material_that_uses(target):
    return [Resource(0xA1, "MATI", mati("coat", [texture_slot("skin", 1)]), [5, target])]


def loose(resources):
    return {name: data for resource in resources for name, data in resource.loose().items()}


@pytest.mark.parametrize(
    "make, label",
    [
        (entity_that_uses, f"{LAMP}.properties.m_Tint.value"),
        (material_that_uses, "properties.skin.texture"),
    ],
)
def test_a_change_of_references_alone_shows_at_its_value(folder, names, make, label):
    game = folder({"chunk0.rpkg": package(make(7))})
    mods = [folder(loose(make(8))), folder({"chunk0patch1.rpkg": package(make(9), deletions=[])})]
    for sides, target in (
        ((folder(loose(make(7))), mods[0]), 8),
        ((game, folder({"chunk0.rpkg": package(make(8))})), 8),
        (("--mod", game, mods[0]), 8),
        (("--mod", game, mods[1]), 9),
    ):
        changes = report("diff", "--labels", names, *sides, status=1)
        assert [(c["label"], c["old"], c["new"]) for c in changes if ".meta" not in c["path"]] == [
            (label, f"{7:016}", f"{target:016}")
        ]
    conflicts = report("conflicts", names, game, *mods, status=1)
    [value] = [conflict for conflict in conflicts if conflict["kind"] == "value"]
    assert (value["label"], [mod["new"] for mod in value["mods"]]) == (
        label, [f"{8:016}", f"{9:016}"]
    )
    bare = folder({resource.name: resource.data for resource in make(7)})
    for source in game, game / "chunk0.rpkg":
        assert lines("diff", "--labels", "--mod", source, bare) == []


def test_a_parent_changed_in_the_factory_alone_is_one_line_and_a_warning(folder):
    moved = scene()
    moved.entities[5].parent = 0
    old, new = folder(scene().loose()), folder(scene().loose() | moved.temp().loose())
    done = tool("diff", "--labels", old, new, status=1)
    assert done.stdout.decode().splitlines() == [
        f'{TEMP}.entity.json: {LAMP}.parent: "{0x14:016x}" -> "{0x10:016x}"'
    ]
    assert "in NEW, its TBLU gives other parents to 1 of 20" in done.stderr.decode()
