import errno
from concurrent.futures import ThreadPoolExecutor

import pytest
from builders.nintendo.media import ASTC_BLOCKS, astc_texture, bntx, txtg
from PIL import Image
from support import astc, shell
from support.game_pictures import read_dds
from support.picture_checks import check_pngs, read_picture

SIZE = (61, 43)


def fractal():
    corners = [(-2, -1, 1, 1), (-1, -1, 0, 0), (-1, 0, 1, 1), (-2, -2, 2, 2)]
    return Image.merge("RGBA", [Image.effect_mandelbrot(SIZE, box, 20) for box in corners])


@pytest.mark.parametrize("block", ASTC_BLOCKS, ids="%dx%d".__mod__)
def test_every_block_size_equals_astcenc(mount, tmp_path, block):
    blocks = astc.encode(tmp_path, fractal(), block)
    root = mount({
        "linear.bntx": bntx(astc_texture(SIZE, block, "bntx", False, blocks)),
        "srgb.bntx": bntx(astc_texture(SIZE, block, "bntx", True, blocks)),
        "linear.txtg": txtg(astc_texture(SIZE, block, "txtg", False, blocks)),
        "srgb.txtg": txtg(astc_texture(SIZE, block, "txtg", True, blocks)),
    })
    linear, srgb = (astc.decode(tmp_path, blocks, SIZE, block, is_srgb) for is_srgb in (0, 1))
    assert linear != srgb
    for kind in "bntx", "txtg":
        assert read_picture(root / f"linear.{kind}.png").tobytes() == linear.tobytes()
        assert read_picture(root / f"srgb.{kind}.png").tobytes() == srgb.tobytes()
    check_pngs(root.path.glob("*.png"))


@pytest.mark.threads
def test_random_blocks_from_many_threads(mount, tmp_path):
    """There are more block sizes than decoders are kept, and several bands to a picture."""
    size = (200, 190)
    textures = {block: astc_texture(size, block, "bntx", True) for block in ASTC_BLOCKS}
    root = mount({"%dx%d.bntx" % block: bntx(texture) for block, texture in textures.items()})
    with ThreadPoolExecutor(4) as pool:
        shown = pool.map(read_picture, [root / ("%dx%d.bntx.png" % block) for block in textures])
    for (block, texture), picture in zip(textures.items(), shown):
        expected = astc.decode(tmp_path, texture.pixels(), size, block, is_srgb=True)
        assert picture.tobytes() == expected.tobytes()


@pytest.mark.parametrize(
    "block", [bytes(16), b"\xfc" + b"\xff" * 7 + b"\0\x38" * 4], ids=["reserved", "one HDR colour"]
)
def test_a_block_that_cannot_be_shown_is_magenta(mount, block):
    root = mount({"a.bntx": bntx(astc_texture((1, 1), (4, 4), "bntx", False, block))})
    assert read_picture(root / "a.bntx.png").getpixel((0, 0)) == (255, 0, 255, 255)


def test_only_reading_a_png_loads_the_library(mount):
    root = mount({"a.bntx": bntx(astc_texture(SIZE, (4, 4), "bntx", True))})
    assert "a.bntx.png" in shell('ls -l "$1"', root.path)
    assert "libastcenc" not in shell('cat "/proc/$1/maps"', root.process.pid)
    read_picture(root / "a.bntx.png")
    assert "libastcenc" in shell('cat "/proc/$1/maps"', root.process.pid)


def test_without_the_library_the_log_says_what_to_install(mount, tmp_path):
    (tmp_path / "libastcenc.so.3d").write_bytes(b"")
    texture = astc_texture(SIZE, (4, 4), "bntx", True)
    root = mount({"a.bntx": bntx(texture)}, prefix=("env", f"LD_LIBRARY_PATH={tmp_path}"))
    with pytest.raises(OSError) as failure:
        (root / "a.bntx.png").read_bytes()
    assert failure.value.errno == errno.EIO
    assert "install the package that has libastcenc.so.3d" in root.log()
    assert read_dds(root / "a.bntx.dds").pixels == texture.pixels()
