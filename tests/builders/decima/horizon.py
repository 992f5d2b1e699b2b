"""A small game of the Horizon family, and the fuzzing stages of its format."""

from . import cores
from .cores import Object
from .databases import define_framed
from .encoder import encode_core
from .hashes import murmur3
from .tails import text_slots

HORIZON_TEXT, STRANDING_TEXT = 0xB89A596B420BB2E2, 0x31BE502435317445

TYPES = define_framed(
    {
        "Resource:RTTIRefObject": "General.Name:String@32",
        "LocalizedTextResource:RTTIRefObject": "",
        "VoiceResource:Resource": "NameResource:Ref<LocalizedTextResource>",
        "SentenceResource:Resource": "Delivery:ESentenceDelivery PostDelay:float "
        "Text:Ref<LocalizedTextResource> Voice:Ref<VoiceResource>",
        "SentenceGroupResource:Resource": "Sentences:Array<Ref<SentenceResource>>",
        "Vec3": "X:float Y:float Z:float",
        "Machine:Resource": "Position:Vec3@0 Health:int Speed:float Drops:Array<String>",
    },
    {"ESentenceDelivery": (1, {"on_actor": 1, "radio": 2})},
    tails=("LocalizedTextResource",),
)


def uuid(name):
    return murmur3(name.encode())


def core(*described):
    """From (class, a name to derive the UUID from, values)."""
    objects = [Object(type, uuid=uuid(name)) for type, name, _ in described]
    return encode_core(TYPES, "frames", objects, [values for *_, values in described])[0]


def text(name, texts):
    return "LocalizedTextResource", name, {"extra": text_slots(texts)}


def voice(speaker, shown_names):
    values = {"Name": speaker, "NameResource": uuid("shown")}
    return core(("VoiceResource", speaker, values), text("shown", shown_names))


def scene(name, lines):
    """`lines` is [(sentence name, speaker, {language: text})], in the order of playing."""
    described = []
    for sentence, speaker, texts in sorted(lines, key=lambda line: uuid(line[0])):
        values = {"Name": sentence, "Delivery": "on_actor", "PostDelay": 0.5}
        values |= {
            "Text": uuid(sentence + " text"),
            "Voice": (uuid(speaker), f"voices/{speaker}", 2),
        }
        described += [("SentenceResource", sentence, values), text(sentence + " text", texts)]
    group = {"Name": name, "Sentences": [uuid(sentence) for sentence, *_ in lines]}
    return core(*described, ("SentenceGroupResource", name, group))


def stages():
    lines = [("hello", "ann", {"English": "Hi"})]
    bare = cores.frames([(STRANDING_TEXT, uuid("a") + text_slots({"Czech": "Ahoj"}, True))])
    return {
        "bare": {"source/text.core": bare + cores.frames([(7, bytes(20))])},
        "scene": {
            "source/scene.core": scene("greeting", lines)
            + core(("Machine", "m", {"Name": "M", "Drops": ["a"]})),
            "source/voices/ann.core": voice("ann", {"English": "Ann"}),
            "data/types.json": TYPES.text(),
        },
    }
