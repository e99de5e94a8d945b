import datetime
import json
import time
from pathlib import Path

import pandas
import streamlit as st

st.title("Stock desk")
with st.form("order"):
    order = {
        "name": st.text_input("Name"),
        "city": st.selectbox("City", [f"City {n}" for n in range(80)]),
        "tags": st.multiselect("Tags", ["red", "green", "blue"]),
        "count": st.number_input("Count", min_value=0, max_value=100, value=1),
        "level": st.slider("Level", min_value=0, max_value=100, value=10),
        "day": str(st.date_input("Day", datetime.date(2030, 1, 1))),
        "ship": st.radio("Ship", ["Post", "Courier"]),
        "gift": st.checkbox("Gift"),
        "rush": st.toggle("Rush"),
    }
    if st.form_submit_button("Save"):
        Path("saved.json").write_text(json.dumps(order))
        st.success("Saved")

Path("note.txt").write_text(st.text_input("Live note"))

stock = pandas.DataFrame([{"sku": f"S{n:03}", "qty": n * 7 % 53} for n in range(200)])
st.data_editor(stock).to_csv("edited.csv", index=False)
st.bar_chart(pandas.DataFrame({"month": ["Jan", "Feb", "Mar"], "sales": [12, 47, 31]}), x="month", y="sales")
st.download_button("Get CSV", stock.to_csv(index=False), "stock.csv")

if st.button("Slow report"):
    with st.spinner("Working"):
        time.sleep(3)
    st.write("Total is 4711")
