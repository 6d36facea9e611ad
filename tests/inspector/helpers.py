"""What the inspector's tests share. They run in real browsers, against a real mock."""

ANYTHING = {"rules": [{"name": "anything", "reply": "Hello"}]}
SELECTED = '.row[aria-selected="true"]'
USER = '.turn[data-role="user"] .text'


def has(tab, selector, *texts):
    """Wait until the visible matches have exactly these texts."""
    tab.until(lambda: tab.texts(selector), list(texts))


def view(tab, number, mount="default"):
    """Go to a request as a pasted link does, and wait until it is drawn."""
    tab.run("document.querySelector('#panel')?.remove()")
    tab.run("location.hash = arguments[0]", f"request={mount}/{number}")
    tab.find("#panel")


def copied(tab, form):
    tab.run("window.copied = null")
    tab.click(f"#copy-{form}")
    return tab.until(lambda: tab.copied)


def in_view(tab, selector):
    """Whether the middle of the element is on the screen, with nothing over it."""
    return tab.run(
        """const node = document.querySelector(arguments[0]), box = node?.getBoundingClientRect();
        const top = box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        return !!top && node.contains(top)""",
        selector,
    )


def call(call_id, arguments="{}", name="look"):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def result(call_id, text):
    return {"role": "tool", "tool_call_id": call_id, "content": text}
