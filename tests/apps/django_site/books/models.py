from django.core.validators import RegexValidator
from django.db import models


class Author(models.Model):
    name = models.CharField(max_length=80)

    def __str__(self):
        return self.name


class Book(models.Model):
    title = models.CharField(max_length=200)
    author = models.ForeignKey(Author, models.CASCADE)
    isbn = models.CharField(max_length=20, validators=[RegexValidator(r"^\d{13}$", "Enter 13 digits.")])
    published = models.DateField()
    cover = models.FileField(blank=True)

    def __str__(self):
        return self.title


class Chapter(models.Model):
    book = models.ForeignKey(Book, models.CASCADE)
    heading = models.CharField(max_length=80)
    pages = models.PositiveIntegerField()
