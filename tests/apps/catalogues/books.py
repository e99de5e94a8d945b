"""The books that every catalogue holds. A title names an animal, by which the tests search."""

import sqlite3

ANIMALS = ["otter", "heron", "heron", "vole"] * 67 + ["heron"] * 9 + ["stoat"] * 4
PLACES = ["Marsh", "Weir", "Mill", "Ferry", "Island"]
BOOKS = [
    {"id": n, "title": f"The {animal} of {PLACES[n % 5]} {n:03}", "animal": animal, "pages": 90 + n * 7 % 300}
    for n, animal in enumerate(ANIMALS, 1)
]


def write_database(file):
    with sqlite3.connect(file) as database:
        database.execute("CREATE TABLE book (id INTEGER PRIMARY KEY, title TEXT, animal TEXT, pages INTEGER)")
        database.executemany("INSERT INTO book VALUES (:id, :title, :animal, :pages)", BOOKS)
    database.close()
