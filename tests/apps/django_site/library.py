"""A Django admin for a small library, in one file: `python library.py FOLDER PORT`."""

import datetime
import sys
from pathlib import Path

import django
from django.conf import settings

FOLDER, PORT = Path(sys.argv[1]), sys.argv[2]
CONTRIB = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
PROCESSORS = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
]
settings.configure(
    DEBUG=True,
    SECRET_KEY="only for a test on loopback",
    ROOT_URLCONF="__main__",
    STATIC_URL="/static/",
    MEDIA_ROOT=FOLDER / "media",
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": FOLDER / "db.sqlite3"}},
    INSTALLED_APPS=[*(f"django.contrib.{name}" for name in CONTRIB), "books"],
    MIDDLEWARE=MIDDLEWARE,
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": PROCESSORS},
        }
    ],
)
urlpatterns = []


def main():
    django.setup()
    from books.models import Author, Book
    from django.contrib import admin
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.urls import path

    urlpatterns.append(path("admin/", admin.site.urls))
    call_command("migrate", "--run-syncdb", verbosity=0)
    User.objects.create_superuser("admin", password="open sesame")
    authors = Author.objects.bulk_create(Author(name=f"Author {n:03}") for n in range(1, 121))
    day = datetime.date(2020, 1, 1)
    Book.objects.bulk_create(
        Book(
            title=f"Book {n}", author=authors[n % 120], isbn=f"{n:013}", published=day + datetime.timedelta(n)
        )
        for n in range(1, 253)
    )
    call_command("runserver", f"127.0.0.1:{PORT}", "--noreload")


main()
