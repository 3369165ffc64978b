import pytest

from honest_eval.teach import main


@pytest.fixture
def teach(capsys):
    """Runs `honest-teach`, and returns what it said, whether it finished or refused."""

    def teach(*arguments, refused=False):
        if not refused:
            main(list(map(str, arguments)))
            return capsys.readouterr().out
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        assert isinstance(stop.value.code, str)
        return stop.value.code

    return teach


def pytest_addoption(parser):
    parser.addoption(
        "--make-accounts",
        action="store_true",
        help="test a real hub, as root, with throwaway accounts that are removed afterwards",
    )
