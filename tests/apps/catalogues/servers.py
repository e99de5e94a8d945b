"""Runs real software on loopback, each with the same books. Each gives the address of its list."""

import contextlib
from pathlib import Path

from tests.apps.catalogues.books import BOOKS, write_database
from tests.apps.installs import npm, pip
from tests.apps.servers import free_port, serving

HERE = Path(__file__).parent
PACKAGES = [
    "flask-admin==2.2.1",
    "pypiserver==2.4.3",
    "datasette==0.65.7",
    "django==5.2.20",
    "djangorestframework==3.18.3",
    "sqladmin==0.32.0",
    "starlette-admin==1.0.3",
    "sqlalchemy[asyncio]==2.1.10",
    "flask-sqlalchemy==3.1.1",
    "uvicorn==0.58.0",
    "sqlite-web==0.8.2",
]
# These need other versions of some of the same libraries.
OTHER_PACKAGES = [
    "piccolo-admin==1.14.0",
    "piccolo[sqlite]==1.40.0",
    "uvicorn==0.58.0",
    "flask-appbuilder==5.3.1",
    "django-tables2==3.0.1",
    "django==5.2.20",
]


@contextlib.contextmanager
def _serve(folder, path, program, *arguments, packages=PACKAGES):
    """Run a program of the packages beside library.db. PORT in an argument is the port to listen on."""
    write_database(folder / "library.db")
    port = free_port()
    command = [pip(*packages) / program, *(str(one).replace("PORT", str(port)) for one in arguments)]
    with serving(command, port, folder) as url:
        yield url + path


def flask_admin(folder):
    return _serve(folder, "/admin/book/", "python", HERE / "alchemy_admins.py", "flask_admin", "PORT")


def sqladmin(folder):
    return _serve(folder, "/admin/book/list", "python", HERE / "alchemy_admins.py", "sqladmin", "PORT")


def starlette_admin(folder):
    return _serve(folder, "/admin/book/list", "python", HERE / "alchemy_admins.py", "starlette_admin", "PORT")


def datasette(folder):
    options = ["--port", "PORT", "--setting", "default_page_size", "30"]
    return _serve(folder, "/library/book?_facet=animal", "datasette", "library.db", *options)


def _django(folder, path):
    script = npm("htmx.org@2") / "htmx.org/dist/htmx.min.js"
    return _serve(folder, path, "python", HERE / "django_lists.py", "PORT", script)


def rest_framework(folder):
    return _django(folder, "/books/")


def htmx(folder):
    return _django(folder, "/shelf")


def pypiserver(folder):
    """Each animal is a package, and each book one of its releases."""
    (folder / "packages").mkdir()
    for book in BOOKS:
        (folder / "packages" / f"{book['animal']}-1.{book['id']:03}.tar.gz").touch()
    options = ["--port", "PORT", "--host", "127.0.0.1", "--disable-fallback"]
    return _serve(folder, "/simple/", "pypi-server", "run", *options, "packages")


def sqlite_web(folder):
    options = ["--port", "PORT", "--host", "127.0.0.1", "--no-browser"]
    return _serve(folder, "/book/query/", "sqlite_web", *options, "library.db")


def django_admin(folder):
    return _serve(
        folder, "/admin/auth/book/", "python", HERE / "django_admins.py", "PORT", packages=OTHER_PACKAGES
    )


def django_tables2(folder):
    return _serve(folder, "/table", "python", HERE / "django_admins.py", "PORT", packages=OTHER_PACKAGES)


def appbuilder(folder):
    script = HERE / "alchemy_admins.py"
    return _serve(folder, "/books/list/", "python", script, "appbuilder", "PORT", packages=OTHER_PACKAGES)


def piccolo(folder):
    return _serve(folder, "/#/book/", "python", HERE / "piccolo_app.py", "PORT", packages=OTHER_PACKAGES)


def http_server(folder):
    """Python's own file server. Each animal is a folder, and each book a file."""
    for book in BOOKS:
        (shelf := folder / "shelves" / book["animal"]).mkdir(parents=True, exist_ok=True)
        (shelf / book["title"]).touch()
    return _serve(folder, "/shelves/", "python", "-m", "http.server", "--bind", "127.0.0.1", "PORT")
