import pytest

from honest_eval import teach
from honest_eval.publishing import commands
from honest_eval.publishing.site import folder
from honest_eval.publishing.site.links import relinked
from honest_eval.refusal import Refusal


def test_without_the_extra_it_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setattr(commands, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match=r"pip install .*\[teach\]"):
        teach.main(["site", str(tmp_path / "site")])
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["."], "did not write, such as index.html"),
        (["index.html"], "is a file"),
        (["new", "--only", "99"], "No notebook matches '99'"),
        (["new", "--repository", "javascript:x"], "begins with https://"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(arguments, reason, tmp_path, monkeypatch):
    pytest.importorskip("sphinx_revealjs", reason="the site needs the teach extra")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(SystemExit, match=reason):
        teach.main(["site", *arguments])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_two_builds_do_not_share_a_folder(tmp_path):
    with folder.claimed(tmp_path), pytest.raises(Refusal, match="Another build"):
        folder.claimed(tmp_path).__enter__()
    with folder.claimed(tmp_path):
        assert (tmp_path / folder.WORK).is_dir()


@pytest.mark.parametrize(
    ("written", "linked"),
    [
        ("[a](../notebooks/01_a.ipynb)", "[a](01_a.html)"),
        ("[`a`\nb](../README.md#Other-ways)", "[`a`\nb](about.md#other-ways)"),
        ("[a](#Your-settings)", "[a](#your-settings)"),
        ("[the licence](../LICENSE)", "the licence"),
        ("[a](https://example.org/A#B)", None),
        ("`f[0](x)`", None),
        ("```python\nf[0](x)\n```", None),
    ],
)
def test_links_follow_their_files_to_the_site(written, linked):
    places = {"notebooks/01_a.ipynb": "01_a.html", "README.md": "about.md"}
    assert relinked(written, "docs/page.md", places) == (linked or written)
