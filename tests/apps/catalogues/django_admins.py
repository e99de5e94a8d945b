"""Django's admin and django-tables2, over library.db: `python django_admins.py PORT`."""

import sys

import django
from django.conf import settings

CONTRIB = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
PROCESSORS = ["django.template.context_processors.request", "django.contrib.auth.context_processors.auth"]
settings.configure(
    DEBUG=True,
    SECRET_KEY="only for a test on loopback",
    ROOT_URLCONF="__main__",
    STATIC_URL="/static/",
    SILENCED_SYSTEM_CHECKS=["admin.E404", "models.W042"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "library.db"}},
    INSTALLED_APPS=[*(f"django.contrib.{name}" for name in CONTRIB), "django_tables2"],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": PROCESSORS},
        }
    ],
)
PAGE = "{% load django_tables2 %}<title>Books</title><form><input name=q></form>{% render_table table %}"
urlpatterns = []


def main():
    django.setup()
    import django_tables2
    from django.contrib import admin
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.db import models
    from django.http import HttpResponse
    from django.template import RequestContext, Template
    from django.urls import path

    call_command("migrate", verbosity=0)
    User.objects.create_superuser("admin", password="open sesame")

    class Book(models.Model):
        title = models.TextField()
        animal = models.TextField()
        pages = models.IntegerField()

        class Meta:
            app_label, db_table, ordering = "auth", "book", ["id"]

    def table(request):
        books = django_tables2.table_factory(Book)(
            Book.objects.filter(title__contains=request.GET.get("q", ""))
        )
        django_tables2.RequestConfig(request).configure(books)
        return HttpResponse(Template(PAGE).render(RequestContext(request, {"table": books})))

    columns = ["title", "animal", "pages"]
    admin.site.register(
        Book, list_display=columns, list_editable=["pages"], list_filter=["animal"], list_per_page=10
    )
    urlpatterns.extend([path("admin/", admin.site.urls), path("table", table)])
    call_command("runserver", f"127.0.0.1:{sys.argv[1]}", "--noreload")


main()
