"""Calendars, and fields for dates and times. Each test asks the page's own state."""

import pytest

CALENDAR = """<input id=box {}><div id=pop hidden style="position:absolute;width:210px;background:#fff">
<button onclick=turn(-1)>‹</button> <b id=caption></b> <button onclick=turn(1) style=float:right>›</button>
<div id=days style="display:grid;grid-template-columns:repeat(7,30px);margin-top:20px"></div>
<button onclick="kept = box.value = picked; pop.hidden = true">OK</button></div>
<script>var kept, picked, month = new Date(2030, 10);
function turn(by) {{
  month.setMonth(month.getMonth() + by);
  caption.textContent = month.toLocaleDateString('en', {{ month: 'long', year: 'numeric' }});
  const length = new Date(month.getFullYear(), month.getMonth() + 1, 0).getDate();
  days.innerHTML = Array.from({{ length }}, (_, day) => `<span>${{day + 1}}</span>`).join('');
}}
box.onclick = () => {{ pop.hidden = false; turn(0) }};
days.onclick = event => picked = [event.target.textContent, month.getMonth() + 1, month.getFullYear()].join('/');
</script>"""


def test_a_time_is_picked_in_lists_of_hours_and_minutes(cli, show):
    show("""<input id=box readonly onclick="pop.style.display = 'flex'" onkeydown="pop.style.display = 'none'">
    <div id=pop style=display:none;position:absolute onmousedown="return false"></div>
    <script>var kept = ['12', '00', 'AM'];
    [['12', '01', '06'], ['00', '06', '45'], ['AM', 'PM']].forEach((labels, n) => {
      const list = pop.appendChild(document.createElement('ul'));
      list.innerHTML = labels.map(label => `<li>${label}`).join('');
      list.onclick = ({ target }) => { kept[n] = target.textContent; box.value = `${kept[0]}:${kept[1]} ${kept[2]}` };
    })</script>""")

    assert "unverified" not in cli("fill", "#box", "18:45")
    cli.fails("NO_OPTION", "fill", "#box", "1:20")
    assert cli.js("kept") == ["06", "45", "PM"]


def test_a_typed_time_stays_where_the_pickers_ok_would_undo_it(cli, show):
    show("""<input id=box value=09:30 onclick="pop.hidden = false" oninput="pop.hidden = false">
    <div id=pop hidden style=position:absolute;width:150px;height:60px>Clock
    <button onclick="box.value = '09:30'; pop.hidden = true">Done</button></div>""")

    cli("fill", "#box", "18:45")
    assert cli.js("box.value") == "18:45"


@pytest.mark.parametrize("marks", ["readonly", ""])
def test_a_date_is_picked_in_its_calendar_and_confirmed(cli, show, marks):
    show(CALENDAR.format(marks))

    assert "'9/3/2031'" in cli("fill", "#box", "2031-03-09")
    assert cli.js("[kept, pop.hidden]") == ["9/3/2031", True]


def test_arrows_are_found_that_only_listen_and_only_once_the_calendar_is_open(cli, show):
    page = (
        CALENDAR.format("readonly")
        .replace("button onclick=turn", "i data-turn=")
        .replace("‹</button", "‹</i")
    )
    listen = "document.querySelectorAll('i').forEach((one, n) => one.onclick = () => turn(n ? 1 : -1))"
    show(
        page.replace("›</button", "›</i") + f"<script>box.addEventListener('click', () => {listen})</script>"
    )

    cli("fill", "#box", "2031-03-09")
    assert cli.js("kept") == "9/3/2031"


def test_a_date_that_is_drawn_beside_an_empty_box_counts(cli, show):
    box, rest = (
        CALENDAR.format("role=combobox style=border:0")
        .replace("box.value", "face.textContent")
        .split("<div", 1)
    )
    show(f"<p style='border:1px solid'><span id=face></span>{box}</p><div{rest}")

    assert "'9/3/2031'" in cli("fill", "#box", "2031-03-09")
    assert cli.js("kept") == "9/3/2031"


def test_a_calendar_that_no_click_opens_is_opened_by_its_key(cli, show):
    show(
        CALENDAR.format("role=combobox").replace(
            "box.onclick = () => {",
            "box.onkeydown = ({ altKey, key }) => { if (!altKey || key != 'ArrowDown') return;",
        )
    )

    cli("fill", "#box", "2031-03-09")
    assert cli.js("kept") == "9/3/2031"


def test_a_calendar_with_both_arrows_on_one_side_is_turned(cli, show):
    caption = "<b id=caption></b>"
    show(
        CALENDAR.format("readonly")
        .replace(caption, "")
        .replace("<button onclick=turn(-1)", f"{caption}<br><button style=margin-left:140px onclick=turn(-1)")
    )

    cli("fill", "#box", "2031-03-09")
    assert cli.js("kept") == "9/3/2031"


def test_arrows_that_are_the_other_way_round_are_found_out(cli, show):
    show(CALENDAR.format("readonly").replace("month.getMonth() + by", "month.getMonth() - by"))

    cli("fill", "#box", "2031-03-09")
    assert cli.js("kept") == "9/3/2031"


def test_a_timeout_ends_a_fill_of_many_steps(cli, show):
    show(CALENDAR.format("readonly"))

    cli.fails("TIMEOUT", "fill", "#box", "2190-03-09", "--timeout", "1")
    assert cli.js("[kept ?? null, month.getFullYear() < 2190]") == [None, True]


def test_a_calendar_that_draws_its_months_as_it_scrolls_is_scrolled(cli, show):
    show("""<input id=box readonly onclick="pop.hidden = false">
    <div id=pop hidden style=position:absolute;height:250px;overflow:auto><div id=track style=height:9000px;box-sizing:border-box></div></div>
    <script>const draw = first => { track.style.paddingTop = first * 200 + 'px';
      track.innerHTML = [0, 1, 2].map(n => new Date(2030, first + n + 1, 0)).map(last =>
        `<div style=height:200px><b>${last.toLocaleDateString('en', { month: 'long', year: 'numeric' })}</b>
        <div style=display:grid;grid-template-columns:repeat(7,30px)>` + Array.from({ length: last.getDate() },
          (_, day) => `<a title=${day + 1}/${last.getMonth() + 1}/${last.getFullYear()}>${day + 1}</a>`).join('') + '</div></div>').join('') };
    pop.onscroll = () => draw(Math.floor(pop.scrollTop / 200)); draw(0);
    pop.onclick = ({ target }) => { box.value = target.title; pop.hidden = true }</script>""")

    cli("fill", "#box", "2031-03-29")
    assert cli.js("box.value") == "29/3/2031"


def test_the_number_of_a_week_is_not_taken_for_a_day(cli, show):
    weeks = """days.style.gridTemplateColumns = 'repeat(8,30px)'; [...days.children].forEach((day, n) =>
      n % 7 || day.insertAdjacentHTML('beforebegin', `<span>${length - 4 + n / 7}</span>`));
    days.insertAdjacentHTML('beforeend', `<span style=grid-column:1>${length + 1}</span>`) }
    box.onclick"""
    show(CALENDAR.format("readonly").replace("}\nbox.onclick", weeks))

    cli("fill", "#box", "2031-01-28")
    assert cli.js("kept") == "28/1/2031"


def test_a_date_in_a_spelling_that_the_page_rejects_is_unverified(cli, show):
    show("""<input id=box onblur="ariaInvalid = !value.includes('/')">""")

    assert "unverified" in cli("fill", "#box", "2031-03-09")
    assert "unverified" not in cli("fill", "#box", "2031/03/09")


@pytest.mark.parametrize("frame", ["", "style='display:flex;flex-wrap:wrap;border:1px solid'"])
def test_a_date_is_spelled_as_the_field_asks_and_committed(cli, show, frame):
    show(f"""<div {frame}><input id=box placeholder=MM/DD/YYYY style=border:0></div>
    <script>addEventListener('focusout', () => log.push(box.value))</script>""")

    cli("fill", "#box", "2031-03-09")

    assert cli.js("[log, document.activeElement.id]") == [["03/09/2031"], "box"]


@pytest.mark.parametrize(
    ("marks", "controls"),
    [
        ("readonly", "<input type=time value=09:00 onchange='clock = value'>"),
        ("readonly", "<p onclick='clock = event.target.textContent'><b>18:30</b> <b>18:45</b></p>"),
        (
            "readonly",
            "<select id=h><option>9<option>18</select><select onchange='clock = `${h.value}:${value}`'><option>00<option>45</select>",
        ),
        ("", ""),
    ],
    ids=["box", "list", "selects", "typed"],
)
def test_a_date_gets_its_time_in_the_popup_or_in_the_fields_own_spelling(cli, show, marks, controls):
    page = CALENDAR.format(f"{marks} onchange='kept = value'").replace("= picked;", "= picked + ' ' + clock;")
    show(
        page.replace("</div>\n<button", f"</div>{controls}<button") + "<script>var clock = '9:00 AM'</script>"
    )

    assert "unverified" not in cli("fill", "#box", "2031-03-09 18:45")
    assert cli.js("kept") == ("9/3/2031 18:45" if controls else "9/3/2031 6:45 PM")


def test_days_whose_parent_has_no_box_are_a_calendar(cli, show):
    page = CALENDAR.format("readonly").replace("<div id=days ", "<div ")
    page = page.replace('20px"></div>', '20px"><div id=days style=display:contents></div></div>')
    show(f"<div style=margin-left:400px>{page}</div>")

    cli("fill", "#box", "2031-03-09")
    assert cli.js("kept") == "9/3/2031"


def test_a_time_that_cannot_be_set_is_an_error(cli, show):
    show(CALENDAR.format("readonly"))

    assert "not the time" in cli.fails("BAD_VALUE", "fill", "#box", "2031-03-09 18:45")


def test_a_time_is_reached_by_buttons_that_step_it(cli, show):
    show("""<input id=box readonly onclick="pop.style.display = 'flex'" onkeydown="pop.style.display = 'none'">
    <div id=pop style=display:none;position:absolute onmousedown="return false"></div>
    <script>var kept = [16, 55];
    [['hour', 1, 24], ['minute', 10, 60]].forEach(([unit, step, turn], n) => {
      const part = pop.appendChild(document.createElement('div'));
      part.innerHTML = `<button aria-label="Next ${unit}">^</button><div>${kept[n]}</div>`;
      part.onclick = () => { part.lastChild.textContent = kept[n] = (kept[n] + step) % turn; box.value = kept.join(':') };
    })</script>""")

    cli("fill", "#box", "6:45 pm")
    assert cli.js("kept") == [18, 45]


def test_a_time_that_is_not_listed_is_typed_as_the_list_spells_one(cli, show):
    show("""<input id=box role=combobox onkeydown="if (event.altKey) pop.hidden = false" onblur="pop.hidden = true"
    onchange="kept = /[AP]M/.test(value) && value"><ul id=pop hidden style=position:absolute;margin:0>
    <li role=option>6:30 PM<li role=option>7:00 PM</ul>""")

    cli("fill", "#box", "18:45")
    assert cli.js("kept") == "6:45 PM"


def test_a_month_is_picked_among_those_of_its_year(cli, show):
    show("""<input id=box onclick="pop.hidden = false"><div id=pop hidden style=position:absolute;width:180px>
    <button onclick="year.textContent -= 1">‹</button> <b id=year>2028</b> <button onclick=year.textContent++ style=float:right>›</button>
    <div id=months style="display:grid;grid-template-columns:repeat(3,60px);margin-top:20px"></div></div><script>var kept;
    months.innerHTML = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.replace(/\\w+/g, '<span>$&</span>');
    months.onclick = ({ target }) => { kept = box.value = `${target.textContent} ${year.textContent}`; pop.hidden = true }
    </script>""")

    cli("fill", "#box", "2031-03")
    assert cli.js("kept") == "Mar 2031"


def test_the_parts_of_a_range_and_of_a_time_are_all_filled_or_none(cli, show):
    part = "<input name={} size=4>".format
    day = "".join(map(part, ["day", "month", "year"]))
    half = "<select name=ampm><option>AM<option>PM</select>"
    show(f"<p id=stay>{day} {day}<form><p id=at>{day}{part('hour')}{part('minute')}{half}</form>")
    held = (
        "[...document.querySelectorAll('#{} *:not(option)')].map(part => part.value).join(' ').trim()".format
    )

    cli.fails("BAD_VALUE", "fill", "#at [name=day]", "2031-03-09 to 2031-04-02")
    assert cli.js(held("at")) == "AM"
    cli("fill", "#stay :first-child", "2031-03-09 to 2031-04-02")
    cli("fill", "#at [name=day]", "2031-03-09 18:45")
    assert cli.js(held("stay")) == "09 03 2031 02 04 2031"
    assert cli.js(held("at")) == "09 03 2031 06 45 PM"


def test_a_range_with_a_box_for_each_end_is_typed_in_both(cli, show):
    show("<p><input id=start placeholder=DD.MM.YYYY> <input id=end aria-label=End></p>")

    cli("fill", "#start", "2031-03-09 to 2031-04-02")
    assert cli.js("[start.value, end.value]") == ["09.03.2031", "02.04.2031"]


def test_a_date_that_a_combobox_only_keeps_as_text_is_unverified(cli, show):
    show("<input id=box role=combobox>")

    assert "unverified" in cli("fill", "#box", "2031-03-09")


def test_an_amount_for_each_month_is_no_part_of_a_date(cli, show):
    show(
        "<p><input id=rent aria-label='Rent a month' size=8><input id=total aria-label='Rent a year' size=8>"
    )

    cli("fill", "#rent", "1234.5")
    assert cli.js("[rent.value, total.value]") == ["1234.5", ""]


def test_a_time_goes_to_no_other_fields_lists(cli, show):
    other = "<select id=h><option>9<option>18</select><select id=m><option>00<option>45</select>"
    show(f"<div style=position:fixed>{other}{CALENDAR.format('readonly')}</div>")

    cli.fails("BAD_VALUE", "fill", "#box", "2031-03-09 18:45")
    assert cli.js("[h.value, m.value]") == ["9", "00"]


def test_a_month_is_refused_by_a_calendar_of_days_before_any_click(cli, show):
    show(CALENDAR.format("hidden") + "<script>box.onclick(); pop.onclick = () => log.push('click')</script>")

    cli.fails("BAD_VALUE", "fill", "#pop", "2031-03")
    assert cli.js("log") == []
