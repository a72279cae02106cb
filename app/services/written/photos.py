"""Photos of drawn diagrams."""

from io import BytesIO

from app.errors import UserError

LARGEST_MB = 10
MOST_MEGAPIXELS = 64
LONGEST_SIDE = 1800
_FORMATS = ("JPEG", "PNG", "WEBP")


def as_jpeg(upload: bytes) -> bytes:
    """Only the picture is kept: upright, scaled down, and without a camera's record of place."""
    from PIL import Image, ImageOps

    if len(upload) > LARGEST_MB * 1_000_000:
        raise UserError(f"That photo is over {LARGEST_MB} MB. Choose a smaller one.")
    too_fine = UserError(f"That photo is over {MOST_MEGAPIXELS} megapixels. Choose a smaller one.")
    try:
        with Image.open(BytesIO(upload), formats=_FORMATS) as image:
            if image.width * image.height > MOST_MEGAPIXELS * 1_000_000:
                raise too_fine
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_fine from None
    except (OSError, SyntaxError, ValueError):
        raise UserError("That file is not a JPEG, PNG or WebP picture. Choose another.") from None
    # A drawing on a clear background would otherwise be black on black.
    paper = Image.new("RGB", upright.size, "white")
    paper.paste(upright, mask=upright)
    jpeg = BytesIO()
    paper.save(jpeg, "JPEG", quality=80)
    return jpeg.getvalue()
