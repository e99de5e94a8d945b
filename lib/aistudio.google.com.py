"""Google AI Studio, by operating its page: no data endpoint is known.

A Google login is needed, and `ask` spends the account's quota. Model ids change often, and which model
the page has chosen is not checked. How a spent quota or an unsupported region looks is not known: such a
notice may come back as the reply's text.
"""

import re
from urllib.parse import quote, urlsplit

from _typedefs import Record

import seedb

PACE = 2

HOST = "aistudio.google.com"
PROMPT = ", ".join(
    f'textarea[{name}*="{words}" i]'
    for name in ("aria-label", "placeholder")
    for words in ("Enter a prompt", "Type something")
)
LOAD_SECONDS, REPLY_SECONDS, POLL_SECONDS = 30, 240, 2
BUTTONS = """[...document.querySelectorAll("button")].filter(button => button.checkVisibility())
  .map(button => ({name: (button.ariaLabel || button.innerText).trim(), disabled: button.disabled}))"""
CAN_RUN = BUTTONS + ".some(({name, disabled}) => /^Run(?! settings)/.test(name) && !disabled)"
HAS_VIDEO = BUTTONS + '.some(({name}) => name.includes("Remove media"))'
# A link becomes an attachment only when it is pasted.
PASTE = """(css, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.querySelector(css)
    .dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
}"""
CHAT = """() => {
  const controls = "button, mat-icon, style, script, [class*=material-symbols], [aria-hidden=true]";
  const text = (node, skip) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (!(node instanceof Element) || (skip && node.matches(skip))) return "";
    if (node.localName === "br") return "\\n";
    const slotted = node.localName === "slot" && node.assignedNodes({flatten: true});
    const inner = [...(slotted || (node.shadowRoot ?? node).childNodes)].map(n => text(n, skip)).join("");
    return /^(inline|contents)/.test(getComputedStyle(node).display) ? inner : `\\n${inner}\\n`;
  };
  const turns = document.querySelectorAll("ms-chat-turn"), last = turns[turns.length - 1];
  return {
    turns: turns.length,
    busy: BUTTONS.some(({name}) => /\\bStop\\b/.test(name)),
    rated: !!last && text(last).includes("thumb_up"),
    text: last ? text(last, controls) : "",
  };
}""".replace("BUTTONS", BUTTONS)


async def ask(prompt: str, *, model: str | None = None, video: str | None = None) -> Record:
    """Run a prompt in a new chat and wait for the reply; `--video` attaches a YouTube address.

    @example ask("Why is the sky blue?", model="gemini-2.5-flash")
    @login required
    @writes
    @evidence sample
    """
    tab = await seedb.tab(HOST)
    await tab.goto(_new_chat(model))
    await _prepare(tab, prompt, video)
    await tab.press("Control+Enter")
    await tab.wait(js='!!document.querySelector("ms-chat-turn")', timeout=LOAD_SECONDS)
    return await _reply(tab)


async def draft(prompt: str, *, model: str | None = None, video: str | None = None) -> Record:
    """Open a new chat with the prompt filled in, and leave its tab to the user without running it.

    @example draft("Why is the sky blue?")
    @login required
    @writes
    @evidence sample
    """
    tab = await seedb.open(_new_chat(model))
    await _prepare(tab, prompt, video)
    return seedb.record(url=tab.url, tab=tab.id, text=prompt)


async def last_reply(chat: str) -> Record:
    """The last reply in a chat, once it is complete: by its tab (`t5`), or a saved chat's address.

    @example last_reply("t5")
    @login required
    @test skip it needs one of the user's chats
    @evidence sample
    """
    is_tab = re.fullmatch(r"t\d+", chat)
    tab = await seedb.tab(chat if is_tab else HOST)
    if urlsplit(tab.url if is_tab else chat).hostname != HOST:
        raise seedb.Error("BAD_VALUE", f"{chat} is not a chat in AI Studio", "give its tab or its address")
    if not is_tab:
        await tab.goto(chat)
    await _loaded(tab)
    await tab.html(wait="ms-chat-turn")
    return await _reply(tab)


def _new_chat(model: str | None) -> str:
    return f"https://{HOST}/prompts/new_chat" + (f"?model={quote(model)}" if model else "")


async def _loaded(tab: seedb.Tab) -> None:
    """Wait for the prompt box. Raises NEED_LOGIN without it, as a guest gets a login or welcome page."""
    settled = f"location.hostname !== '{HOST}' || !!document.querySelector('textarea')"
    try:
        await tab.wait(js=settled, timeout=LOAD_SECONDS)
        if await tab.eval("location.hostname") == HOST:
            return
    except seedb.Error as error:
        if error.code != "TIMEOUT":
            raise
    raise seedb.Error("NEED_LOGIN", "AI Studio shows no prompt box", f"sign in: seedb login {HOST}")


async def _prepare(tab: seedb.Tab, prompt: str, video: str | None) -> None:
    await _loaded(tab)
    if video:
        await tab.focus(PROMPT)
        await tab.eval(PASTE, args=[PROMPT, video])
        await tab.wait(js=HAS_VIDEO, timeout=LOAD_SECONDS)
    await tab.fill(PROMPT, prompt)
    await tab.wait(js=CAN_RUN, timeout=LOAD_SECONDS)


async def _reply(tab: seedb.Tab) -> Record:
    earlier = None
    for _ in range(REPLY_SECONDS // POLL_SECONDS):
        chat = await tab.eval(CHAT)
        if not chat["turns"]:
            raise seedb.Error("EMPTY", "the chat has no reply", "run its prompt first")
        # A chat's first turn is the prompt. A reply ends with the time that it took.
        text = re.sub(r"\n\s*\n", "\n\n", re.sub(r"\n\s*\d+(\.\d+)?s\s*$", "", chat["text"])).strip()
        if chat["turns"] > 1 and text and not chat["busy"] and (chat["rated"] or text == earlier):
            return {"url": await tab.eval("location.href"), "text": text}
        earlier = text
        await tab.wait(ms=POLL_SECONDS * 1000)
    raise seedb.Error("TIMEOUT", f"no reply was complete in {REPLY_SECONDS} s", f"try `last_reply {tab.id}`")
