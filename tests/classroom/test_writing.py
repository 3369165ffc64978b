import os

import pytest

from honest_eval.publishing.site import folder
from honest_eval.writing import write_whole


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_file_is_private_but_a_host_can_read_the_site(tmp_path):
    usual = os.umask(0o022)
    try:
        write_whole(tmp_path / "secret", b"1")
        folder.write(tmp_path / "page", "1")
    finally:
        os.umask(usual)
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert modes == {"secret": 0o600, "page": 0o644}
