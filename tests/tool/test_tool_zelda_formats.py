"""diff, refs and verify on the flows, graphs, models and layouts of Tears of the Kingdom."""

import pytest
from builders.nintendo import ainb, events, graphs, layouts, maps, models, saves, xlink
from builders.nintendo.archives import mcpk, sarc, zstd
from builders.nintendo.byml import byml
from builders.nintendo.documents import msbt

from tool.running import lines, report, tool


def flow(*names):
    chain = {name: ("action", 0, 0, None, after) for name, after in zip(names, [*names[1:], None])}
    return events.flowchart(events.ACTORS, chain, {"Talk": names[0]})


def states(*names):
    nodes = {name: (7, "6I", *[0] * 6, {2: [("I", (number + 1) % len(names))]})
             for number, name in enumerate(names)}
    return graphs.asb(nodes, is_bare=True)


def skeleton(*names):
    return models.model_file(bones=dict(zip([*names, "Head"], [None, *names])))


@pytest.mark.parametrize("name, build, count", [
    ("a.bfevfl", flow, 3),  # the size, the event, the link to it
    ("a.asb", states, 4),  # and the count of nodes
    ("a.ainb", lambda *names: ainb.chain(names), 3),  # the node, and a link on either side
    ("a.bfres", skeleton, 2),
    ("a.bflyt", lambda *names: layouts.bflyt(more_panes=names), 2),
    ("a.belnk", lambda *names: xlink.xlink(names), 2),
])
def test_one_insertion_changes_few_values(folder, name, build, count):
    names = [f"N{number}" for number in range(30)]
    old, new = build(*names), build(names[0], "Inserted", *names[1:])
    changes = report("diff", folder({name: old}), folder({name: new}), status=1)
    assert len(changes) == count and sum("old" not in change for change in changes) == 1


def test_refs(folder):
    actor = {"Actor/Npc.engine__actor__ActorParam.bgyml": byml({})}
    texts = zstd(sarc({"EventFlowMsg/Gate.msbt": msbt([("Talk01", ["Halt"])])}))
    game = folder({
        "Event/EventFlow/Gate.bfevfl.zs": zstd(events.flowchart(events.ACTORS, events.EVENTS, {})),
        "Event/EventFlow/Common.bfevfl.zs": zstd(flow("A")),
        "Event/EventFlow/Common.110.bfevfl.zs": zstd(flow("A")),
        "Event/EventFlow/Scene.bfevtm": events.timeline(),
        "Event/EventFlow/Scene_effect.bfevtm": events.timeline(),
        "Mals/USen.Product.100.sarc.zs": texts, "Mals/EUde.Product.100.sarc.zs": texts,
        "Pack/Actor/Npc.pack.zs": zstd(sarc(actor)), "a.cai": saves.cai(["Npc"]),
        "Model/W.bfres": models.model_file(), "TexToGo/Fur_Alb.txtg": b"",
        "UI/a.blarc": sarc({"blyt/a.bflyt": layouts.bflyt(), "blyt/Button.bflyt": layouts.bflyt()}),
    })

    def related(path, relation):
        return sorted(report("refs", game, path)[relation])

    npc = "Pack/Actor/Npc.pack/Actor/Npc.engine__actor__ActorParam.bgyml"
    assert related("Event/EventFlow/Gate.bfevfl", "uses") == [
        "Event/EventFlow/Common.110.bfevfl", "Event/EventFlow/Common.bfevfl",
        "Mals/EUde.Product.100.sarc/EventFlowMsg/Gate.msbt",
        "Mals/USen.Product.100.sarc/EventFlowMsg/Gate.msbt", npc]
    for message in ("Gate.msbt", "Gate.msbt.txt", "Gate:Talk01"):
        assert related(f"EventFlowMsg/{message}", "used_by") == ["Event/EventFlow/Gate.bfevfl"]
    assert related("Event/EventFlow/Scene_effect.bfevtm", "used_by") == [
        "Event/EventFlow/Scene.bfevtm"]
    assert related("a.cai", "uses") == [npc]
    assert related("TexToGo/Fur_Alb.txtg", "used_by") == ["Model/W.bfres"]
    assert related("UI/a.blarc/blyt/a.bflyt", "uses") == ["UI/a.blarc/blyt/Button.bflyt"]


def test_refs_names_what_a_mod_forgot(folder):
    mod = folder({"a.bfres.mc": mcpk(models.model_file()), "a.bflyt": layouts.bflyt(),
                  "a.bfevtm": events.timeline()})
    for name, missing in (("a.bfres.mc", "TexToGo/Fur_Alb.txtg"), ("a.bflyt", "blyt/Button.bflyt"),
                          ("a.bfevtm", "EventFlow/Scene_effect.bfevtm")):
        assert lines("refs", mod, name) == [f"at\t{name}", f"missing\t{missing}"]


def test_another_version_is_shown_as_undecoded_and_is_no_damage(folder):
    files = {"a.belnk": xlink.xlink(["a"], 0x1E), "a.asb": graphs.asb({}, version=0x40F),
             "a.bphsh": models.bphsh(b"20160100"), "a.sav": bytes(64), "a.blwp": bytes(64),
             "a.bfres": models.model_file(11)}
    source = folder(files)
    tool("verify", source)
    found = report("grep", '^  "error": ', source)
    assert sorted(line["path"] for line in found) == sorted(name + ".json" for name in files)


def test_a_body_that_is_cut_short_keeps_its_header_and_is_damage(folder):
    whole = {"a.bfevfl": flow("A"), "a.ainb": ainb.ainb(), "a.asb": states("a"),
             "a.baev": events.baev({}), "a.belnk": xlink.xlink(["a"]),
             "a.cai": saves.cai(["a"])[:300],
             "a.bflyt": layouts.bflyt(), "a.bflan": layouts.bflan(), "a.tscb": maps.tears_tscb(),
             "a.bfres": skeleton("a"), "a.bphsh": models.bphsh(), "a.sav": saves.sav(saves.FLAGS),
             "a.wbr": models.wbr()[:60], "a.hght": bytes(131072)}
    source = folder({name: content[:len(content) * 2 // 3] for name, content in whole.items()})
    faults = tool("verify", source, status=1).stdout.decode()
    for name in whole:
        view = tool("cat", source, name + ".json").stdout
        assert b'"error": "offset ' in view and b"$error" not in view, name
        assert f"{name}: offset " in faults
