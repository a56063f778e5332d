"""pyproject.toml lists packages and their data by hand, so a new folder is easily left out."""

import tomllib

from support.checkout import CHECKOUT

SETTINGS = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["setuptools"]


def test_every_file_of_the_product_goes_into_the_wheel():
    folders, shipped = SETTINGS["package-dir"], set()
    for package in SETTINGS["packages"]:
        folder = CHECKOUT / folders.get(package, f"{folders['']}/{package.replace('.', '/')}")
        for pattern in ("*.py", *SETTINGS["package-data"].get(package, ())):
            shipped.update(folder.glob(pattern))
    present = {
        path
        for top in ("generator/limbwright", "specs", "templates")
        for path in (CHECKOUT / top).rglob("[!.]*")
        if path.is_file() and path.suffix != ".pyc"
    }
    assert present - shipped == set()
