import json
import sys
from pathlib import Path

from dash import Dash, Input, Output, dcc, html
from plotly.graph_objects import Bar, Figure

app = Dash()
app.layout = [
    html.H1("Sales"),
    html.Label("Region", htmlFor="region"),
    dcc.Dropdown([f"Region {n}" for n in range(150)], "Region 0", id="region"),
    dcc.RangeSlider(0, 100, 1, value=[10, 90], marks=None, id="range"),
    dcc.DatePickerSingle(date="2030-01-01", id="day"),
    dcc.Graph(id="sales"),
]


@app.callback(
    Output("sales", "figure"), Input("region", "value"), Input("range", "value"), Input("day", "date")
)
def draw(region, bounds, day):
    Path("saved.json").write_text(json.dumps({"region": region, "range": bounds, "day": day}))
    extra = int(region.removeprefix("Region "))
    bars = Bar(x=["Jan", "Feb", "Mar"], y=[sales + extra for sales in (12, 47, 31)])
    return Figure(bars, layout={"title": region})


app.run(host="127.0.0.1", port=int(sys.argv[1]))
