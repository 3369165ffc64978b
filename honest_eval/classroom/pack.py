"""The one upload: every student's homework in one file, each locked with the student's id.

An id is a weak password. The lock keeps ids and work from being read off, and no more:
it is the marker that makes a classmate's work useless.
"""

import hashlib
import io
import json
from html import escape
from pathlib import Path
from urllib.parse import quote
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np
from zlib_ng import zlib_ng

from helpers.notes import note
from helpers.tables.messages import tidy
from honest_eval.refusal import Refusal

FORMAT, ABOUT = 1, "about.json"


def file_name(number: int) -> str:
    """Not a .zip, which some browsers would unpack and some students would open."""
    return f"homework-{number}.pack"


def instructions(number: int, id_column: str) -> str:
    return f"""
    1. Download {file_name(number)}. Do not open it.
    2. Open your lessons in JupyterLab. On a hub, drag the file into the list of files.
    3. Choose File > New > Notebook, and run these two lines.
       In place of YOUR ID, write your {id_column}. Keep the quotes.

       from honest_eval.classroom.pack import get_homework
       get_homework({number}, "YOUR ID")
"""


def packed(number: int, places: dict[str, Path], salt: bytes, id_column: str) -> bytes:
    """Return the upload that holds the files in each student's place, given by id."""
    members = {}
    for id, place in places.items():
        name, key = _name_and_key(id, salt)
        files = [path for path in sorted(place.glob("[!.]*")) if path.is_file()]
        work = _zipped({f"homework-{number}-{id}/{p.name}": p.read_bytes() for p in files})
        nonce = hashlib.sha256(key + work).digest()  # so that edited work gets another stream
        if files:
            members[name] = nonce + _masked(zlib_ng.compress(work, 5), key + nonce)
    about = {"format": FORMAT, "salt": salt.hex(), "id_column": id_column}
    # Sorted by hash, because the roster's order would say who is who.
    return _zipped({ABOUT: json.dumps(about).encode()} | dict(sorted(members.items())))


def _zipped(files: dict[str, bytes]) -> bytes:
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, file in files.items():
            archive.writestr(ZipInfo(name), file)
    return content.getvalue()


def _name_and_key(id: str, salt: bytes) -> tuple[str, bytes]:
    slow = hashlib.scrypt(tidy(id).casefold().encode(), salt=salt, n=2**13, r=8, p=1, dklen=48)
    return slow[:16].hex(), slow[16:]


def _masked(content: bytes, key: bytes) -> bytes:
    """Lock or unlock: each is an exclusive or with the key's stream."""
    stream = hashlib.shake_256(key).digest(len(content))
    return (np.frombuffer(content, np.uint8) ^ np.frombuffer(stream, np.uint8)).tobytes()


def get_homework(number: int, id: str) -> None:
    """Write your own homework into a new folder, and show a link to it. Nothing is overwritten."""
    from IPython.display import display

    try:
        folder = _unpack(number, str(id))
    except Refusal as refusal:
        html, plain = note("wrong", "Not yet.", str(refusal)), f"Not yet. {refusal}"
    else:
        notebook = f"{folder}/homework-{number}.ipynb"
        plain = f"It is in the folder `{folder}`. Check that this is your own id."
        html = note("right", "Your homework is ready.", plain)
        html += f'<p><a href="{quote(notebook)}">Open {escape(notebook)}</a></p>'
    display({"text/html": html, "text/plain": plain}, raw=True)


def _unpack(number: int, id: str) -> str:
    """Return the folder that the work is in. A browser may have renamed a second download."""
    places = [Path(), Path.home() / "Downloads"]
    found = [path for place in places for path in place.glob(f"homework-{number}*.pack*")]
    if not found:
        raise Refusal(
            f"The file `{file_name(number)}` is not here. Download it. Drag it into the list of "
            "files, beside this notebook. Then run this cell again."
        )
    path = max(found, key=lambda path: path.stat().st_mtime)
    try:
        with ZipFile(path) as upload:
            about = json.loads(upload.read(ABOUT))
            if about["format"] > FORMAT:
                raise Refusal("Your copy of the course is too old for this file. Upgrade it.")
            name, key = _name_and_key(id, bytes.fromhex(about["salt"]))
            if name not in upload.namelist():
                raise Refusal(
                    f"`{path.name}` has no homework for `{id}`. Write your {about['id_column']} "
                    "in quotes, with any zeros at its start. If it is right, ask your instructor."
                )
            locked = upload.read(name)
        work = ZipFile(io.BytesIO(zlib_ng.decompress(_masked(locked[32:], key + locked[:32]))))
    except (BadZipFile, KeyError, ValueError):  # a zip checks each member's bytes
        raise Refusal(
            f"`{path.name}` is not complete. Wait until it has arrived, or download it again."
        ) from None
    work.extractall(members=[name for name in work.namelist() if not Path(name).exists()])
    return work.namelist()[0].partition("/")[0]
