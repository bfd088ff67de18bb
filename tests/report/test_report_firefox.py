"""Every view of the report opens in Firefox, which is driven through its own protocol, Marionette."""

import json
import shutil
import socket
import subprocess
import time

import pytest
from browser import CHOSEN_IN_SIGHT, jumps_in_long_change
from optional import unavailable
from support import SAMPLES, cli

PREFERENCES = {
    "marionette.port": 0,
    # Firefox would call home at its start.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
}
SHOW = """
const [link, selector, done] = arguments;
location.hash = link;
const poll = () => {
  const found = document.querySelector(`#view[data-shown="#${link}"] ${selector}`);
  found ? done(document.body.innerText) : setTimeout(poll, 50);
};
poll();
"""


def receive(stream):
    length = b""
    while (digit := stream.read(1)).isdigit():
        length += digit
    return json.loads(stream.read(int(length)))


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """A function that sends one command."""
    profile = tmp_path_factory.mktemp("profile")
    (profile / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in PREFERENCES.items()))
    program = shutil.which("firefox-esr") or unavailable("firefox", "firefox-esr is not on PATH")
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        port, give_up = profile / "MarionetteActivePort", time.monotonic() + 120
        while not (port.exists() and port.read_text()):
            assert process.poll() is None and time.monotonic() < give_up, "Firefox did not start"
            time.sleep(0.1)
        with socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as link, link.makefile("rb") as stream:
            receive(stream)

            def send(name, **parameters):
                message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
                link.sendall(b"%d:%s" % (len(message), message))
                _, _, error, result = receive(stream)
                assert error is None, parameters
                return result

            send("NewSession")
            yield send
    finally:
        process.terminate()
        process.wait()


def test_every_view_opens(firefox, tmp_path):
    cli("compare", SAMPLES / "xla_mlp", SAMPLES / "xla_mlp_no_fusion", "--report", tmp_path / "report.html")
    firefox("Navigate", url=(tmp_path / "report.html").as_uri())
    for link, selector, text in (
        ("view=compare", ".worse", "The runs first differ at fusion"),
        ("view=divergence", ".line.marked .value", "B: xla_mlp_no_fusion"),
        ("view=difference&metric=traffic_bytes&by=line", ".growth", "models.py"),
        ("view=advice", ".tiles a", "What to fix"),
        ("view=overview", ".chart polygon", "The passes that changed most"),
        ("view=ir&pass=1&line=40", ".line.focus", "History"),
        ("view=cost", ".flame .kernel", "FLOPs"),
        ("view=memory", "table td a", "live at the peak"),
        ("view=search&q=hlo.while+hlo.copy", ".matches a", "copy-insertion"),
    ):
        assert text in firefox("ExecuteAsyncScript", script=SHOW, args=[link, selector])["value"]


def test_a_line_is_in_sight_from_a_link_the_drawing_and_a_history(firefox, tmp_path):
    jumps, reached = list(jumps_in_long_change(tmp_path / "dump")), []
    script = f"({CHOSEN_IN_SIGHT})(arguments[0]).then(arguments[1], (error) => arguments[1](String(error)))"
    for number, (link, clicked, _) in enumerate(jumps):
        # Another query makes it load the page afresh.
        firefox("Navigate", url=f"{(tmp_path / 'report.html').as_uri()}?{number}{link}")
        reached.append(firefox("ExecuteAsyncScript", script=script, args=[clicked])["value"])
    assert reached == [line for _, _, line in jumps]
