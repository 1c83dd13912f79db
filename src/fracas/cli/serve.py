"""The `fracas serve` command."""

import gc
import os
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from fracas.errors import BadInput

DISCORD_TOKEN_VARIABLE = "FRACAS_DISCORD_TOKEN"


def read_discord_token() -> str:
    """Return the bot's token, and remove it from the environment that child processes inherit."""
    if find_spec("discord") is None:
        raise BadInput(
            '--discord requires discord.py; run pip install ".[discord]" in the cloned repository'
        )
    if token := os.environ.pop(DISCORD_TOKEN_VARIABLE, ""):
        return token
    if not sys.stdin.isatty():
        raise BadInput(f"--discord requires the bot's token in {DISCORD_TOKEN_VARIABLE}")
    return str(click.prompt("Paste your Discord bot's token (it stays invisible)", hide_input=True))


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), help="8420 or the next free one, if unsaid.")
@click.option(
    "--data",
    "data_directory",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Where fights and encounters are kept. Your own data folder, if unsaid.",
)
@click.option("--share", is_flag=True, help="Let phones and TVs on your network connect.")
@click.option("--public-url", metavar="URL", help="The address of your HTTPS proxy or tunnel.")
@click.option(
    "--trusted-proxy",
    "trusted_proxies",
    multiple=True,
    metavar="ADDRESS",
    help="The IP address or network that the proxy connects from. 127.0.0.1, if unsaid.",
)
@click.option(
    "--discord",
    "runs_discord_bot",
    is_flag=True,
    help=f"Also run the Discord bot, with the token in {DISCORD_TOKEN_VARIABLE}.",
)
@click.option("--no-browser", is_flag=True, help="Print the GM's link without opening it.")
def serve_web_table(
    port: int | None,
    data_directory: Path | None,
    share: bool,
    public_url: str | None,
    trusted_proxies: tuple[str, ...],
    runs_discord_bot: bool,
    no_browser: bool,
) -> None:
    """Start the web table, and print the GM's link."""
    import webbrowser
    from threading import Thread

    from platformdirs import user_data_path

    from fracas.web.host_addresses import list_network_addresses
    from fracas.web.server import WebServer

    data_directory = data_directory or user_data_path("fracas", appauthor=False)
    discord_token = read_discord_token() if runs_discord_bot else None
    server = WebServer(data_directory, port, share, public_url, trusted_proxies)
    if discord_token is not None:
        from fracas.discord_bot.client import attach_bot

        attach_bot(server, discord_token)
    click.echo(f"The GM's link, to keep to yourself: {server.public_gm_link or server.gm_link}")
    if server.public_gm_link:
        click.echo(f"The same, on this computer: {server.gm_link}")
    click.echo(f"Fights are saved in {server.app_state.data_directory.root}")
    if server.public_gm_link:
        click.echo(f"Point your proxy or tunnel at {server.url}, open a fight and choose Invite.")
    elif share and not list_network_addresses():
        click.echo("This computer is on no network. Once it is, open a fight and choose Invite.")
    elif share:
        click.echo("Players on your network can join: open a fight and choose Invite.")
    else:
        click.echo("Only this computer can connect, until you turn on 'Let phones join'.")
    if runs_discord_bot:
        click.echo("To play on Discord, open a fight and choose Invite, then Play on Discord.")
    click.echo("Press Ctrl-C to stop.")
    if not no_browser:
        Thread(target=webbrowser.open, args=[server.gm_link], daemon=True).start()
    # Exclude imported objects from garbage collection, which would occasionally delay a command.
    gc.freeze()
    # Each command leaves reference cycles. Collect them often, so that each pause is about 1 ms.
    gc.set_threshold(2_000, 1, 100)
    # A thread waits this long for the GIL after each query or message while another renders.
    sys.setswitchinterval(0.0005)
    server.serve_requests()
