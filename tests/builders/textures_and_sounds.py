"""The fuzzing stages of Nintendo's and Glacier's media."""

from builders import glacier_media as glacier
from builders import nintendo_media as nintendo
from builders.nintendo_media import ADPCM, OPUS, PCM16, Texture, bwav
from builders.rpkg import Resource


def stages():
    rows = Texture(2, 2, 0x0B01, (1, 1, 4), mips=2, layers=2, tile_mode=1)
    tiled = Texture(4, 4, 0x1A01, stack_height=1, name="Tiled")
    opus = bwav(OPUS, 1000, [nintendo.opus_stream([nintendo.OPUS_SILENCE] * 2, 312)])
    adpcm = bwav(ADPCM, 17, [bytes(range(16)), bytes(range(11))], coefficients=range(16))
    compressed = glacier.Texture(3, side=8, first_inline=1, lz4=True)
    older = glacier.Texture(1, side=8, first_inline=1)
    event = glacier.event([(7, b"RIFF"), (8, b"RIFX")], [(0, 9, b"RI")])
    stage_files = {
        "bntx": {"a.bntx": nintendo.bntx(rows, tiled)},
        "bfres": {"a.bfres": nintendo.bfres(nintendo.bntx(rows))},
        "txtg": {"a.txtg": nintendo.txtg(Texture(4, 36, 0x0202, mips=2), trimmed=True)},
        "opus": {"a.bwav": opus},
        "adpcm": {"a.bwav": adpcm},
        "bars": {"a.bars": nintendo.bars({"a": bwav(PCM16, 2, [b"abcd"]), "b": None})},
        "old-bars": {"a.bars": nintendo.bars({"a": nintendo.fwav(b"ab", order=">")}, 4, ">")},
        "text": compressed.text().loose() | {compressed.texd().name: compressed.texd().data},
        "old-text": older.text().loose() | {older.texd().name: older.texd().data},
        "event": Resource(1, "WWEV", event, [2]).loose(),
        "whole": {
            "a.WWEV": glacier.event([(7, b"RIFF")], effect=1),
            "a.WBNK": glacier.bank(b"BKHD"),
            "a.WWEM": b"RIFF",
            "a.GFXI": b"\x89PNG",
            "a.GFXV": b"CRID",
        },
    }
    return {
        stage: {"source/" + name: content for name, content in files.items()}
        for stage, files in stage_files.items()
    }
