"""The slash commands. A callback's docstring is its description in Discord."""

from typing import Literal

import discord
from discord import Interaction, app_commands

from fracas.commands.action import Action
from fracas.discord_bot.responder import InteractionContext, InteractionResponder
from fracas.discord_bot.seat_handlers import bind_fight
from fracas.discord_bot.views.messages import Choice, Message
from fracas.errors import Refusal
from fracas.web.discord_state import ChannelBinding

InputText = app_commands.Range[str, 1, 1000]
Switch = Literal["on", "off"]
AutocompleteChoices = list[app_commands.Choice[str]]


def require_posting_permissions(interaction: Interaction) -> None:
    is_thread = isinstance(interaction.channel, discord.Thread)
    names = ("view_channel", "send_messages" + "_in_threads" * is_thread, "attach_files")
    if missing_names := [name for name in names if not getattr(interaction.app_permissions, name)]:
        labels = ", ".join(name.replace("_", " ").title() for name in missing_names)
        raise Refusal(f"the bot lacks these permissions here: {labels}; grant them, and try again")


def register_seat_commands(tree: app_commands.CommandTree, responder: InteractionResponder) -> None:
    respond = responder.respond_with_seat_handler

    async def complete_seat_name(interaction: Interaction, input_text: str) -> AutocompleteChoices:
        async def list_choices(context: InteractionContext) -> list[Choice]:
            is_join = interaction.command is handle_join
            handler = await context.create_seat_handler()
            return await handler.complete_seat_name(input_text, includes_taken_seats=not is_join)

        return await responder.complete_option(interaction, list_choices)

    @tree.command(name="bind")
    @app_commands.describe(
        code="From the fight's page in Fracas, under Invite, then Play on Discord"
    )
    async def handle_bind(interaction: Interaction, code: InputText) -> None:
        """GM: play a fight in this channel or thread."""

        async def redeem_code(context: InteractionContext) -> Message:
            require_posting_permissions(interaction)
            binding = ChannelBinding(
                channel_id=interaction.channel_id or 0,
                channel_name=getattr(interaction.channel, "name", ""),
                fight=context.state.redeem_bind_code(code),
                gm_user_id=interaction.user.id,
                gm_user_name=interaction.user.name,
            )
            return await bind_fight(context.channels, context.state, binding)

        await responder.respond(interaction, redeem_code)

    @tree.command(name="unbind")
    async def handle_unbind(interaction: Interaction) -> None:
        """GM: stop playing the fight in this channel."""
        await respond(interaction, lambda handler: handler.unbind_fight())

    @tree.command(name="join")
    @app_commands.describe(seat="Your name, or your hero's")
    @app_commands.autocomplete(seat=complete_seat_name)
    async def handle_join(interaction: Interaction, seat: InputText | None = None) -> None:
        """Take a free seat in this fight."""
        await respond(
            interaction, lambda handler: handler.claim_seat(seat) if seat else handler.list_seats()
        )

    @tree.command(name="assign")
    @app_commands.describe(user="Who plays", seat="The player's or the hero's name")
    @app_commands.autocomplete(seat=complete_seat_name)
    async def handle_assign(interaction: Interaction, user: discord.User, seat: InputText) -> None:
        """GM: give someone a seat, even one that is taken."""
        await respond(interaction, lambda handler: handler.assign_seat(user.id, seat))

    @tree.command(name="leave")
    async def handle_leave(interaction: Interaction) -> None:
        """Give up your seat."""
        await respond(interaction, lambda handler: handler.leave_seat())

    @tree.command(name="notify")
    @app_commands.describe(mode="On or off")
    async def handle_notify(interaction: Interaction, mode: Switch) -> None:
        """Be mentioned when the fight waits for you, and get whispers as direct messages."""
        await respond(interaction, lambda handler: handler.set_notifications(mode == "on"))


def register_play_commands(tree: app_commands.CommandTree, responder: InteractionResponder) -> None:
    respond = responder.respond_with_play_handler

    async def execute_command(
        interaction: Interaction, entry: str | Action, is_gm_only: bool = False
    ) -> None:
        await respond(interaction, lambda handler: handler.execute_command(entry), is_gm_only)

    async def complete_command(interaction: Interaction, input_text: str) -> AutocompleteChoices:
        async def list_choices(context: InteractionContext) -> list[Choice]:
            handler = await context.create_play_handler()
            return await handler.complete_command(input_text, interaction.command is handle_do)

        return await responder.complete_option(interaction, list_choices)

    async def complete_player_name(
        interaction: Interaction, input_text: str
    ) -> AutocompleteChoices:
        async def list_choices(context: InteractionContext) -> list[Choice]:
            handler = await context.create_seat_handler()
            return await handler.complete_seat_name(input_text, includes_taken_seats=True)

        return await responder.complete_option(interaction, list_choices)

    @tree.command(name="act")
    async def handle_act(interaction: Interaction) -> None:
        """Open your private menu of actions."""
        await respond(interaction, lambda handler: handler.show_menu())

    @tree.command(name="do")
    @app_commands.describe(command="Such as: attack goblin 1")
    @app_commands.autocomplete(command=complete_command)
    async def handle_do(interaction: Interaction, command: InputText) -> None:
        """Play a command, or answer a question."""
        await execute_command(interaction, command)

    @tree.command(name="show")
    async def handle_show(interaction: Interaction) -> None:
        """See the fight and its map as you know them."""
        await respond(interaction, lambda handler: handler.show_state())

    @tree.command(name="log")
    async def handle_log(interaction: Interaction) -> None:
        """Read all that has happened."""
        await respond(interaction, lambda handler: handler.show_log())

    @tree.command(name="notes")
    async def handle_notes(interaction: Interaction) -> None:
        """Read your whispers and other private notes."""
        await respond(interaction, lambda handler: handler.show_log(is_private=True))

    @tree.command(name="whisper")
    @app_commands.describe(text="The note", player="For the GM only: whom it is for")
    @app_commands.autocomplete(player=complete_player_name)
    async def handle_whisper(
        interaction: Interaction, text: InputText, player: InputText | None = None
    ) -> None:
        """Write a private note between the GM and one player."""
        action = Action("whisper", None, {"text": text, "player": player})
        await execute_command(interaction, action, is_gm_only=player is not None)

    @tree.command(name="queue")
    @app_commands.describe(
        commands="Such as: attack orc else attack nearest; end. Or: off",
        hero="Which hero, if you play several",
    )
    @app_commands.autocomplete(commands=complete_command)
    async def handle_queue(
        interaction: Interaction, commands: InputText, hero: InputText | None = None
    ) -> None:
        """Set your next turn in advance."""
        await execute_command(interaction, f"{f'{hero}: ' if hero else ''}queue {commands}")

    @tree.command(name="standby")
    @app_commands.describe(
        commands="Such as: attack nearest; end. Or: bot", hero="Which hero, if you play several"
    )
    @app_commands.autocomplete(commands=complete_command)
    async def handle_standby(
        interaction: Interaction, commands: InputText, hero: InputText | None = None
    ) -> None:
        """Set what your hero does whenever you miss a deadline."""
        await execute_command(interaction, f"{f'{hero}: ' if hero else ''}timeout {commands}")

    @tree.command(name="autopilot")
    @app_commands.describe(mode="On or off")
    async def handle_autopilot(interaction: Interaction, mode: Switch) -> None:
        """GM: have the monsters run themselves until a player is needed."""
        await execute_command(interaction, f"autopilot {mode}", is_gm_only=True)

    @tree.command(name="deadline")
    @app_commands.describe(turn="Such as 24h, or off", questions="For reactions, if it differs")
    async def handle_deadline(
        interaction: Interaction, turn: InputText, questions: InputText | None = None
    ) -> None:
        """GM: set how long the fight waits for a player before the bots act."""
        question_clause = f" questions {questions}" if questions else ""
        await execute_command(interaction, f"deadline {turn}{question_clause}", is_gm_only=True)

    @tree.command(name="undo")
    async def handle_undo(interaction: Interaction) -> None:
        """GM: take back the last input."""
        await respond(interaction, lambda handler: handler.move_head_step(is_undo=True), True)

    @tree.command(name="redo")
    async def handle_redo(interaction: Interaction) -> None:
        """GM: play the last undone input again."""
        await respond(interaction, lambda handler: handler.move_head_step(is_undo=False), True)
