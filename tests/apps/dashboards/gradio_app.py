import json
import sys
import time
from pathlib import Path

import gradio
import pandas


def store(name, city, tags, level, ship, doc, code, stock):
    time.sleep(2)  # The answer comes well after the click, as a model's does.
    order = {"name": name, "city": city, "tags": tags, "level": level, "ship": ship, "code": code}
    order |= {"doc": doc and Path(doc).read_text(), "stock": stock.values.tolist()}
    Path("saved.json").write_text(json.dumps(order))
    return f"Stored {name}"


fields = [
    gradio.Textbox(label="Name"),
    gradio.Dropdown(["Oslo", "Lima", "Pune"], label="City"),
    gradio.Dropdown(["red", "green", "blue"], label="Tags", multiselect=True),
    gradio.Slider(0, 100, label="Level"),
    gradio.Radio(["Post", "Courier"], label="Ship"),
    gradio.File(label="Doc"),
    gradio.Code(label="Code", language="python"),
    gradio.Dataframe(pandas.DataFrame([{"sku": f"S{n}", "qty": n} for n in range(120)]), label="Stock"),
]
form = gradio.Interface(store, fields, gradio.Textbox(label="Result"), analytics_enabled=False)
form.launch(server_name="127.0.0.1", server_port=int(sys.argv[1]))
