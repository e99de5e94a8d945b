"""An admin for library.db, made with the library that is named: `python alchemy_admins.py NAME PORT`."""

import sys
from pathlib import Path

from sqlalchemy import Column, Integer, String, create_engine
from sqlalchemy.orm import declarative_base, scoped_session, sessionmaker

NAME, PORT = sys.argv[1], int(sys.argv[2])
ENGINE = create_engine(f"sqlite:///{Path.cwd()}/library.db", connect_args={"check_same_thread": False})


class Book(declarative_base()):
    __tablename__ = "book"
    id = Column(Integer, primary_key=True)
    title = Column(String)
    animal = Column(String)
    pages = Column(Integer)


def flask_admin():
    from flask import Flask
    from flask_admin import Admin
    from flask_admin.contrib.sqla import ModelView

    class Books(ModelView):
        column_searchable_list = ("title",)

    app = Flask(__name__)
    app.secret_key = "only for a test on loopback"
    Admin(app).add_view(Books(Book, scoped_session(sessionmaker(ENGINE))))
    app.run("127.0.0.1", PORT)


def sqladmin():
    import uvicorn
    from sqladmin import Admin, ModelView
    from starlette.applications import Starlette

    class Books(ModelView, model=Book):
        column_list = "__all__"
        column_searchable_list = (Book.title,)

    Admin(app := Starlette(), ENGINE).add_view(Books)
    uvicorn.run(app, host="127.0.0.1", port=PORT)


def starlette_admin():
    import uvicorn
    from starlette.applications import Starlette
    from starlette_admin.contrib.sqla import Admin, ModelView

    admin = Admin(ENGINE, secret_key="only for a test on loopback")
    admin.add_view(ModelView(Book))
    admin.mount_to(app := Starlette())
    uvicorn.run(app, host="127.0.0.1", port=PORT)


def appbuilder():
    from flask import Flask
    from flask_appbuilder import AppBuilder, ModelView
    from flask_appbuilder.models.sqla.base import SQLA
    from flask_appbuilder.models.sqla.interface import SQLAInterface

    class Books(ModelView):
        datamodel = SQLAInterface(Book)
        list_columns = ["title", "animal", "pages"]

    app = Flask(__name__)
    app.config |= {"SECRET_KEY": "only for a test on loopback", "SQLALCHEMY_DATABASE_URI": str(ENGINE.url)}
    with app.app_context():
        builder = AppBuilder(app, SQLA(app).session)
        builder.add_view(Books, "Books")
        role = builder.sm.find_role("Admin")
        builder.sm.add_user("admin", "Ad", "Min", "admin@example.com", role, "open sesame")
    app.run("127.0.0.1", PORT)


globals()[NAME]()
