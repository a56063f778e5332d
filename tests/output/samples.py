"""Small products, and a way to see all that a directory holds."""

from limbwright.output import Product, Request


def product(name="p", target="c64", *, body="one", suffixes=(".h", ".c"), spec="v1", **request):
    files = {
        f"{name}_{target}{suffix}": f"/* {name}{suffix} */\n{body}\nend\n" for suffix in suffixes
    }
    return Product(Request(name, target, **request), files, spec)


def snapshot(directory):
    return {
        path.relative_to(directory).as_posix(): path.read_bytes() if path.is_file() else None
        for path in directory.rglob("*")
    }


def convert_to_crlf(directory):
    for path in directory.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
