from pathlib import Path

import pytest

from store.errors import BadInputError
from store.settings import Settings, load_settings


def load(home, config="", **variables):
    home.mkdir(exist_ok=True)
    (home / "config.toml").write_bytes(config.encode())
    return load_settings({f"JIANBAO_{k}": v for k, v in (variables | {"HOME": str(home)}).items()})


def test_the_environment_overrides_the_file(home):
    settings = load(home, "days = 7\ndelay = 2", DAYS="1", FULL_TEXT="False", ENGINE="Tantivy")
    assert (settings.days, settings.delay) == (1, 2)
    assert (settings.full_text, settings.engine) == (False, "tantivy")


def test_a_file_saved_on_windows_reads_like_a_clean_one(home):
    settings = load(home, '\ufeffDAYS = "5"\r\n\r\nALLOW_HOSTS = ["NAS.lan", "10.0.0.0/8"]\r\n')
    assert (settings.days, settings.allow_hosts) == (5, ("nas.lan", "10.0.0.0/8"))


def test_addresses_are_given_in_the_form_that_they_are_compared_in(home):
    settings = load(home, 'base_url = " HTTPS://a.example/"\ntrusted_proxy = "localhost"')
    assert (settings.base_url, settings.trusted_proxy) == ("https://a.example", "127.0.0.1")


@pytest.mark.parametrize(
    ("config", "variables", "cause"),
    [
        ("dayz = 3", {}, "Did you mean days"),
        ("days = ", {}, "line 1|end of document"),
        ("days = 1\nDAYS = 2", {}, "twice"),
        ("", {"DAYS": "0"}, "JIANBAO_DAYS"),
        ("", {"DELAY": "soon"}, "JIANBAO_DELAY"),
        ("", {"ENGINE": "solr"}, "whoosh"),
        ("", {"TIMEZONE": "Mars/Base"}, "JIANBAO_TIMEZONE"),
        ("", {"ALLOW_HOSTS": "10.0.0.0/99"}, "JIANBAO_ALLOW_HOSTS"),
        ("", {"BASE_URL": "news.example.org"}, "https://"),
        ("", {"BASE_URL": "https://"}, "a host"),
        ("", {"FULL_TEXT": "no"}, "true or false"),
        ("", {"TIMEZONE": "UTC+8"}, "such as Asia/Shanghai"),
        ("", {"ALLOW_HOSTS": "::1, rsshub.lan:1200"}, "rsshub.lan:1200 as the host alone"),
        ("", {"SMTP_HOST": "smtp.example.org:465"}, "no port"),
        ("", {"TRUSTED_PROXY": "172.17.0.0/16"}, "one IP address"),
    ],
)
def test_a_bad_setting_is_named(home, config, variables, cause):
    with pytest.raises(BadInputError, match=cause):
        load(home, config, **variables)


def test_the_manual_lists_every_setting():
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    assert [name for name in Settings.__struct_fields__ if f"`{name.upper()}`" not in manual] == []
