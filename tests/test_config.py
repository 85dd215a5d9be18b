import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import config
from bot.errors import HostError

TOKEN = "MTIz.abc-DEF.ghi_jkl"
CLEAN = f"DISCORD_TOKEN={TOKEN}\n# café\nROUND_SECONDS=30\n"


@pytest.fixture
def load(tmp_path):
    def load(data, name=".env", **environ):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return config.load(environ=environ)

    return load


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", " \n\n")),
        *(
            CLEAN.replace(TOKEN, form.format(TOKEN))
            for form in ('"{}"', "'{}'", "“{}”", "Bot {}", "{} # mine", "\u00a0{}\u200b")
        ),
        *(prefix + CLEAN for prefix in ("export ", "  ")),
        CLEAN.replace(TOKEN, f"“{TOKEN}”").encode("cp1252"),
        CLEAN.replace(TOKEN, f"“{TOKEN}”").encode("utf-16-le"),
        CLEAN.replace("café", "设置机器人").encode("gbk"),
        CLEAN.replace("=", " = "),
        CLEAN.replace("DISCORD_TOKEN", "discord_token"),
        f'"DISCORD_TOKEN={TOKEN}" \r\n"ROUND_SECONDS=30"',
    ],
)
def test_a_file_as_people_save_it(load, saved):
    settings = load(saved)
    assert (settings.token(), settings.round_seconds, settings.warnings) == (TOKEN, 30, ())
    assert TOKEN not in repr(settings)


def test_notepads_env_txt_is_read_and_the_environment_comes_first(load):
    settings = load(CLEAN, ".env.txt", ROUND_SECONDS="5")
    assert (settings.token(), settings.round_seconds) == (TOKEN, 5)


def test_paths_and_passwords_are_kept_as_written(load):
    for url in (r"sqlite:///C:\new\bot.db", "postgresql://a:p$x#1@b/c"):
        assert load(f'DATABASE_URL="{url}"').database_url == load(f"DATABASE_URL={url}").database_url == url


@pytest.mark.parametrize(
    ("saved", "environ"),
    [
        ("STORE=/srv\nDATABASE_URL=sqlite:///${STORE}/games.db", {}),
        ("store=/srv\nFILE=${store}/games.db\nDATABASE_URL='sqlite:///${FILE}'\nOTHERS=${UNSET}", {}),
        ("STORE=/home\nDATABASE_URL=sqlite:///${STORE}/games.db", {"STORE": "/srv"}),
        ("DATABASE_URL=sqlite:///${STORE:-/srv}/games.db", {}),
        ("DATABASE_URL=${UNSET}", {"DATABASE_URL": "sqlite:////srv/games.db"}),
    ],
)
def test_a_name_is_filled_in(load, saved, environ):
    assert load(saved, **environ).database() == "sqlite:////srv/games.db"


@pytest.mark.parametrize(
    ("saved", "environ"),
    [
        ("DATABASE_URL=sqlite:///${STORE}/games.db", {}),
        ("DATABASE_URL=sqlite:///${STORE}/games.db\nSTORE=/srv", {}),
        ("STORE=\nDATABASE_URL=sqlite:///${STORE}/games.db", {}),
        ("FILE=${STORE}/games.db\nDATABASE_URL=sqlite:///${FILE}", {}),
        ("DISCORD_TOKEN=${STORE}", {}),
        ("STORE=/srv\nDATABASE_URL=sqlite:///$STORE/games.db", {}),
        ("DATABASE_URL=sqlite:///%STORE%/games.db", {}),
        ("", {"DATABASE_URL": "sqlite:///${STORE}/games.db"}),
    ],
)
def test_a_name_that_cannot_be_filled_in_is_refused_by_name(load, saved, environ):
    with pytest.raises(HostError, match="STORE"):
        load(saved, **environ).database()


@pytest.mark.parametrize("path", ["caf%C3%A9/g.db", "svc$bot/g.db"])
def test_a_path_that_only_looks_as_if_it_had_a_name_is_taken(load, path):
    assert load(f"DATABASE_URL=sqlite:///{path}").database() == f"sqlite:///{path}"


def test_a_database_that_an_unfilled_name_once_made_is_never_passed_over(load):
    Path("${STORE}").mkdir()
    Path("${STORE}/games.db").write_text("games")
    line = "DATABASE_URL=sqlite:///${STORE}/games.db"
    for saved in (line, f"STORE=srv\n{line}"):
        with pytest.raises(HostError, match=r"games are in .*/\$\{STORE\}/games\.db"):
            load(saved).database()
    assert load("", DATABASE_URL=line.partition("=")[2]).database()  # The environment is taken as it is written.
    shutil.copytree("${STORE}", "srv")
    assert "${STORE}/games.db" in load(f"STORE=srv\n{line}").notes[0]
    assert load(f"STORE=srv\n{line}").database() == "sqlite:///srv/games.db"


@pytest.mark.parametrize("value", ["", '""', "your-token-here", "<token>", "…"])
def test_a_placeholder_is_no_token(load, value):
    with pytest.raises(HostError, match=r"no DISCORD_TOKEN in .*\.env"):
        load(f"DISCORD_TOKEN={value}").token()


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("ROUND_SECONDS=0", "ROUND_SECONDS in .* from 1 to 86400"),
        ("LOG_LEVEL=loud", "LOG_LEVEL in .* DEBUG"),
        ("\n\nset ROUND_SECONDS=30", r"Line 3 of \.env cannot be read\. Write it as ROUND_SECONDS=value"),
        ("$env:ROUND_SECONDS=30", "Line 1 .* ROUND_SECONDS=value"),
        ("LOG_LEVEL=INFO\nROUND_SECONDS: 30", "Line 2 .* ROUND_SECONDS=value"),
        ('DATABASE_URL="sqlite:///open', "Line 1 .* DATABASE_URL=value"),
        (b"LOG_LEVEL=INFO\n" + "ROUND_SECONDS=30\r\n".encode("utf-16-le"), "not text in one encoding"),
        ("SHARD_IDS=0", "needs a SHARD_COUNT"),
        ("SHARD_IDS=0\nSHARD_COUNT=2", "only one process can use a SQLite file"),
        pytest.param("#" * 200_000, "not a settings file", id="huge"),
    ],
)
def test_a_bad_value_names_the_setting_and_what_is_allowed(load, saved, message):
    with pytest.raises(HostError, match=message):
        load(saved)


def test_a_misspelt_name_gets_a_suggestion_and_a_bare_token_is_not_echoed(load):
    misspelt, bare = load(f"DISCORD_TOKN={TOKEN}\n{TOKEN}").warnings
    assert "Did you mean DISCORD_TOKEN?" in misspelt and "Line 2" in bare and TOKEN not in misspelt + bare


@given(st.binary() | st.builds("{}={}".format, st.sampled_from(list(config.READERS)), st.text()))
def test_any_file_loads_or_gets_a_sentence(load, saved):
    try:
        assert load(saved).round_seconds in range(1, 86_401)
    except HostError as problem:
        assert any(name in str(problem) for name in (*config.READERS, "save it as UTF-8"))
