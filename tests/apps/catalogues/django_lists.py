"""Django REST framework and an htmx list, over library.db: `python django_lists.py PORT HTMX_FILE`."""

import sys
from pathlib import Path

import django
from django.conf import settings

PORT, HTMX = sys.argv[1], Path(sys.argv[2])
settings.configure(
    DEBUG=True,
    SECRET_KEY="only for a test on loopback",
    ROOT_URLCONF="__main__",
    STATIC_URL="/static/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "library.db"}},
    INSTALLED_APPS=["django.contrib.staticfiles", "rest_framework"],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
    REST_FRAMEWORK={
        "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
        "DEFAULT_AUTHENTICATION_CLASSES": [],
        "UNAUTHENTICATED_USER": None,
        "PAGE_SIZE": 20,
    },
)
ROWS = """{% for book in page %}<tr><td>{{ book.title }}</td><td>{{ book.pages }}</td></tr>
{% empty %}<tr><td colspan="2">No books.</td></tr>{% endfor %}
{% if page.has_next %}<tr><td colspan="2"><button hx-target="closest tr" hx-swap="outerHTML"
  hx-get="/shelf/rows?page={{ page.next_page_number }}&q={{ q|urlencode }}">Load more</button>
</td></tr>{% endif %}"""
SHELF = f"""<!doctype html><title>Shelf</title><script src="/htmx.js"></script>
<input type="search" name="q" aria-label="Search" hx-get="/shelf/rows" hx-trigger="input" hx-target="tbody">
<table><thead><tr><th>Title</th><th>Pages</th></tr></thead><tbody>{ROWS}</tbody></table>"""
urlpatterns = []


def main():
    django.setup()
    from django.core.management import call_command
    from django.core.paginator import Paginator
    from django.db import models
    from django.http import HttpResponse
    from django.template import Context, Template
    from django.urls import path
    from rest_framework import filters, routers, serializers, viewsets

    class Book(models.Model):
        title = models.TextField()
        animal = models.TextField()
        pages = models.IntegerField()

        class Meta:
            app_label, db_table, ordering = "library", "book", ["id"]

    class BookSerializer(serializers.ModelSerializer):
        class Meta:
            model, fields = Book, "__all__"

    class Books(viewsets.ReadOnlyModelViewSet):
        queryset = Book.objects.all()
        serializer_class = BookSerializer
        filter_backends = (filters.SearchFilter,)
        search_fields = ("title",)

    def shelf(request, template):
        query = request.GET.get("q", "")
        page = Paginator(Book.objects.filter(title__contains=query), 20).get_page(request.GET.get("page"))
        return HttpResponse(Template(template).render(Context({"page": page, "q": query})))

    router = routers.DefaultRouter()
    router.register("books", Books)
    urlpatterns.extend(router.urls)
    urlpatterns.append(path("shelf", shelf, {"template": SHELF}))
    urlpatterns.append(path("shelf/rows", shelf, {"template": ROWS}))
    urlpatterns.append(path("htmx.js", lambda _: HttpResponse(HTMX.read_bytes(), "text/javascript")))
    call_command("runserver", f"127.0.0.1:{PORT}", "--noreload")


main()
