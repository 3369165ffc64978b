"""Start a lesson that already runs and passes the tests: `./run new NN_topic`."""

import argparse
import keyword
import re
import sys
from pathlib import Path

from helpers import release, syllabus
from honest_eval.publishing import refresh
from honest_eval.refusal import plainly

TEMPLATE = Path(__file__).with_name("template")
IN_FOLDER = ("__init__.py", "quiz.toml", "checks.py", "plots.py")
LONGEST = 24  # letters in a topic, so that the template's lines stay within ruff's limit


@plainly()
def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="./run new", description="Start a lesson.")
    parser.add_argument("name", help="two digits and a topic, such as 20_sample_size")
    name = parser.parse_args(arguments).name.removesuffix(".ipynb")
    syllabus.checked()
    number, _, topic = name.partition("_")
    if not re.fullmatch(r"[0-9]{2}(_[a-z]+)+", name) or keyword.iskeyword(topic):
        sys.exit(f"{name!r} will not do. Give two digits and lower-case words, as 20_sample_size.")
    if len(topic) > LONGEST:
        sys.exit(f"Keep the topic to {LONGEST} letters.")
    folder = release.ROOT / "honest_eval" / "lessons" / topic
    files = {
        "lesson.ipynb": release.NOTEBOOKS / f"{name}.ipynb",
        **{f"{file}.txt": folder / file for file in IN_FOLDER},
        "test.py.txt": release.ROOT / f"tests/lessons/test_{topic}.py",
    }
    taken = [*release.NOTEBOOKS.glob(f"{number}_*"), *filter(Path.exists, files.values())]
    if taken:
        sys.exit(f"{taken[0].relative_to(release.ROOT)} exists. Choose another number or topic.")

    title = topic.replace("_", " ").capitalize()
    folder.mkdir(exist_ok=True)
    for source, path in files.items():
        text = (TEMPLATE / source).read_text("utf-8").replace("NN", number)
        path.write_text(text.replace("new_topic", topic).replace("New title", title), "utf-8")
        print("Wrote", path.relative_to(release.ROOT))
    refresh.main([name])
    print('Reword "map" in its metadata, from which README.md and lesson 00 list it.')
    if files["lesson.ipynb"] in syllabus.read().left_out:
        print(f'Add "{number}" to `lessons` in {syllabus.FILE}.')


if __name__ == "__main__":
    main(sys.argv[1:])
