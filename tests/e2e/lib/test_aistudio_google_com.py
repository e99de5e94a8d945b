SITE = "aistudio.google.com"
HOME = "https://aistudio.google.com"
PAGE = """<textarea aria-label="Enter a prompt"></textarea>
<button>Run settings</button><button id="run" disabled>Run</button>
<script>
  const box = document.querySelector("textarea"), run = document.querySelector("#run");
  const add = html => document.body.insertAdjacentHTML("beforeend", html);
  let video = "nothing";
  box.oninput = () => { run.disabled = !box.value; };
  box.onpaste = event => {
    video = event.clipboardData.getData("text/plain");
    add('<button aria-label="Remove media">close</button>');
  };
  box.onkeydown = event => {
    if (event.key !== "Enter" || !event.ctrlKey) return;
    run.textContent = "Stop";
    add("<ms-chat-turn>The prompt</ms-chat-turn><ms-chat-turn><button>edit</button><p></p></ms-chat-turn>");
    const reply = document.querySelector("p").attachShadow({mode: "open"});
    reply.textContent = "Thinking";
    setTimeout(() => {
      reply.textContent = `${box.value} with ${video} by ${new URL(location).searchParams.get("model")}`;
      reply.host.insertAdjacentHTML("afterend", "<div>1.2s</div><button>thumb_up</button>");
      run.textContent = "Run";
    }, 500);
  };
</script>"""
SAVED = (
    "<textarea></textarea><ms-chat-turn>Why?</ms-chat-turn><ms-chat-turn>Because.<button>thumb_up</button>"
)


def test_ask_waits_for_the_whole_reply_and_draft_runs_nothing(answering):
    studio = answering(SITE, {"url": f"{HOME}/prompts/new_chat", "html": PAGE})
    (reply,) = studio("ask", "Sum up", "--model", "flash", "--video", "https://youtu.be/jNQXAC9IVRw")
    assert reply["text"] == "Sum up with https://youtu.be/jNQXAC9IVRw by flash"
    (draft,) = studio("draft", "Later")
    assert (draft["url"], draft["text"]) == (f"{HOME}/prompts/new_chat", "Later")


def test_the_last_reply_of_a_saved_chat(answering):
    studio = answering(SITE, {"url": f"{HOME}/prompts/1a", "html": SAVED})
    assert studio("last_reply", f"{HOME}/prompts/1a") == [{"url": f"{HOME}/prompts/1a", "text": "Because."}]
    studio.fails("BAD_VALUE", "last_reply", "https://example.com/")


def test_a_login_page_is_told_apart(answering):
    login = "https://accounts.google.com/signin"
    studio = answering(
        SITE, {"url": f"{HOME}/prompts/new_chat", "redirect": login}, {"url": login, "html": "<input>"}
    )
    studio.fails("NEED_LOGIN", "ask", "Why?")
