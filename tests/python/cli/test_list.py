import json

from support import cryptosweep

from cryptosweep.families import DESCRIPTION, family_folders


def test_list():
    assert "fife:table-5.11" in cryptosweep("list").stdout
    assert "cipher=aes128" in cryptosweep("list", "ss").stdout
    assert json.loads(cryptosweep("list", "--json").stdout)["gvw"]["metrics"]["encrypt"]["unit"] == "s"


def test_the_json_is_what_the_driver_describes():
    listed = json.loads(cryptosweep("list", "--json").stdout)
    for family, folder in family_folders().items():
        for name, described in json.loads((folder / DESCRIPTION).read_text()).items():
            assert listed[name] == {"name": name, "family": family, **described}
