"""`pi-companion pupils` lists and manages the coach's pupils."""

import time

import click

from pi_companion.coach.pupils.guidance import suggestion
from pi_companion.coach.pupils.progress_store import ProgressStore
from pi_companion.coach.pupils.reports import pupil_fields
from pi_companion.errors import InputError


@click.group(invoke_without_command=True)
@click.pass_context
def pupils(context: click.Context) -> None:
    """List the coach's pupils, each with what to do next. Or choose, rename, merge or delete one."""
    progress = context.obj = ProgressStore()
    if context.invoked_subcommand:
        return
    for pupil in dict.fromkeys([*progress.pupils(), progress.chosen()]):
        fields, suggested = pupil_fields(progress, pupil), suggestion(progress, pupil, time.time())
        click.echo(f"{pupil} (learning now)" if pupil == progress.chosen() else pupil)
        click.echo(f"  Lessons done: {len(fields['lessons'])}. Next: {suggested.title}. {suggested.why}")
        for number, match in enumerate(fields["matches"], 1):
            against = f" against {match['opponent']}" if match["opponent"] else ""
            click.echo(f"  {number}. {match['began'][:10]}{against}: PR {match['pr']:.1f}")


@pupils.command()
@click.argument("name")
@click.pass_obj
def choose(progress: ProgressStore, name: str) -> None:
    """Let lessons and exercises count for NAME, who may be new."""
    progress.choose(name)


@pupils.command()
@click.argument("name")
@click.argument("new_name")
@click.pass_obj
def rename(progress: ProgressStore, name: str, new_name: str) -> None:
    """Give a pupil another name."""
    progress.rename(name, new_name)


@pupils.command()
@click.argument("name")
@click.argument("into")
@click.pass_obj
def merge(progress: ProgressStore, name: str, into: str) -> None:
    """Give all of NAME's progress to INTO, who is the same person."""
    progress.merge(name, into)


@pupils.command()
@click.argument("name")
@click.confirmation_option(prompt="Their lessons, exercises and ratings will be lost. Go on?")
@click.pass_obj
def delete(progress: ProgressStore, name: str) -> None:
    """Forget a pupil. Their matches stay in the journal."""
    progress.delete(name)


@pupils.command("remove-match")
@click.argument("name")
@click.argument("number", type=click.IntRange(1))
@click.pass_obj
def remove_match(progress: ProgressStore, name: str, number: int) -> None:
    """Take a match out of a pupil's progress. NUMBER is its place in the list of pupils."""
    pupil = progress.existing(name)
    matches = pupil_fields(progress, pupil)["matches"]
    if number > len(matches):
        raise InputError(f"{pupil} has no match {number}. List them with pi-companion pupils.")
    progress.remove_result(pupil, matches[number - 1]["match"])
