import json
import sys
from pathlib import Path

from nicegui import ui


@ui.page("/")
def order_form():
    fields = {
        "name": ui.input("Name"),
        "city": ui.select([f"City {n}" for n in range(300)], label="City"),
        "tags": ui.select(["red", "green", "blue"], label="Tags", multiple=True),
        "level": ui.slider(min=0, max=100, value=10),
        "gift": ui.checkbox("Gift"),
        "rush": ui.switch("Rush"),
        "ship": ui.radio(["Post", "Courier"]),
        "day": ui.date("2030-01-01"),
        "body": ui.editor(),
        "stars": ui.rating(value=1),
    }

    def save():
        Path("saved.json").write_text(json.dumps({name: field.value for name, field in fields.items()}))
        ui.notify("Saved")

    ui.button("Save", on_click=save)
    ui.table(rows=[{"sku": f"S{n}", "qty": n * 7 % 53} for n in range(45)], pagination=10)
    months = {"type": "category", "data": ["Jan", "Feb", "Mar"]}
    ui.echart({"xAxis": months, "yAxis": {}, "series": [{"type": "bar", "data": [12, 47, 31]}]})


ui.run(host="127.0.0.1", port=int(sys.argv[1]), show=False, reload=False)
