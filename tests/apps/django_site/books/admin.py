from django.contrib import admin

from books.models import Author, Book, Chapter


class Chapters(admin.TabularInline):
    model = Chapter
    extra = 1


admin.site.register(Author, search_fields=["name"], ordering=["name"])
admin.site.register(
    Book, list_display=["title", "author", "published"], autocomplete_fields=["author"], inlines=[Chapters]
)
