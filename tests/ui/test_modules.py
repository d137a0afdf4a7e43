from base64 import b64decode

from cinco.ui.modules import import_map


def test_imports_are_followed_and_made_absolute():
    imports = import_map("shell/link.js")
    assert {"cinco/shell/wire", "cinco/shell/memory"} <= imports.keys()
    assert "cinco/shell/mount" not in imports
    source = b64decode(imports["cinco/shell/link"].partition(",")[2]).decode()
    assert 'from "cinco/shell/wire"' in source and '"./' not in source
