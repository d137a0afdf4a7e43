"""The public surface as HTML, by pdoc. `make docs` runs `python -m tests.api_reference FOLDER`."""

import sys
from collections import defaultdict
from importlib import import_module
from pathlib import Path

from pdoc import doc, render

from tests import surface


def public_names():
    """Return each module's public objects, by the module's name and then by their own."""
    modules = defaultdict(dict)
    for dotted_name, value in surface.public_objects().items():
        module, _, name = dotted_name.rpartition(".")
        modules[module][name] = value
    return dict(sorted(modules.items()))


def page_of(module):
    """Return the path at which pdoc's links expect a module's page."""
    return Path(*module.split(".")).with_suffix(".html")


def write_reference(folder):
    """Write a page for each public module, an index and the search's data."""
    modules = {}
    for name, objects in public_names().items():
        module = import_module(name)
        # pdoc shows what `__all__` lists, and does not see names that are imported lazily.
        vars(module).update(objects, __all__=list(objects))
        modules[name] = doc.Module(module)

    # The first page links to all the others, since pdoc lists only a package's direct children.
    contents = "".join(f"- `{name}`\n" for name in modules if name != "cinco")
    modules["cinco"].docstring += f"\n\nThese modules are public too:\n\n{contents}"

    render.configure(docformat="google", show_source=False)
    files = {page_of(name): render.html_module(module, modules) for name, module in modules.items()}
    files[Path("index.html")] = render.html_index(modules)
    files[Path("search.js")] = render.search_index(modules)
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(content, encoding="utf-8")
    print(f"Open {folder / 'cinco.html'}")


if __name__ == "__main__":
    write_reference(Path(sys.argv[1]))
