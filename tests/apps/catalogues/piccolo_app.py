"""Piccolo Admin over library.db: `python piccolo_app.py PORT`."""

import os
import sys

import uvicorn
from piccolo.apps.user.tables import BaseUser
from piccolo.columns import Integer, Varchar
from piccolo.engine.sqlite import SQLiteEngine
from piccolo.table import Table

DB = SQLiteEngine("library.db")
os.environ["PICCOLO_CONF"] = "__main__"


def main():
    from piccolo_admin.endpoints import create_admin
    from piccolo_api.session_auth.tables import SessionsBase

    class Book(Table, db=DB):
        title = Varchar()
        animal = Varchar()
        pages = Integer()

    class User(BaseUser, db=DB):
        pass

    class Sessions(SessionsBase, db=DB):
        pass

    for table in (User, Sessions):
        table.create_table().run_sync()
    User.create_user_sync("admin", "open sesame", admin=True, active=True)
    uvicorn.run(create_admin([Book], auth_table=User, session_table=Sessions), port=int(sys.argv[1]))


main()
