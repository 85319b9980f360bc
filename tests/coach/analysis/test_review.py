import pytest

from pi_companion.coach.analysis.records import from_file
from pi_companion.coach.analysis.reports import review_fields
from pi_companion.coach.pupils.reports import progress_fields
from pi_companion.language.phrasing import IN_WORDS
from pi_companion.messages.advice import CubeChoice
from pi_companion.storage.match_files.mat_writer import write_mat
from tests.coach.command_line import analyse_match
from tests.coach.matches import record_of, reviewed, short_match, store_in_journal
from tests.referee.scripted_game import played_match
from tests.storage.stored_transcript import stored_transcript


@pytest.mark.parametrize("terms", [{"length": 3}, {"length": 0, "jacoby": True}, {"length": None}])
def test_a_mat_file_gives_the_same_decisions_as_the_journal(tmp_path, terms):
    table = played_match(2, doubling=0.2, **terms)
    (file := tmp_path / "match.mat").write_text(write_mat(table.match))

    def told(record):
        games = [
            [
                (each.player, each.state.xgid.split(":")[:4], each.state.score, each.state.may_double, str(each.made))
                for each in game
            ]
            for game in record.games
        ]
        return games, record.header.winners

    assert told(from_file(file)) == told(record_of(table))


def test_the_costliest_decisions_come_first(program, reviewer):
    found = review_fields(reviewed(reviewer, record_of(short_match())))
    assert [(each["name"], each["made"], each["best"]) for each in found["costliest"]][:2] == [
        ("Bob", "pass", CubeChoice.TAKE),
        ("Ann", "double", CubeChoice.ROLL),
    ]
    thrown_away = found["costliest"][2]
    assert "makes the 5-point" in thrown_away["why"]
    assert [each["play"] for each in thrown_away["alternatives"]][::5] == ["8/5 6/5", "6/5 6/3"]
    chances = found["games"][0]["chances"]
    assert chances[0] > 0.5 > chances[1] and chances[-1] == 1
    for player in found["players"]:
        assert player["luck"] > 0 and (player["checker"]["pr_decisions"], player["cube"]["pr_decisions"]) == (1, 1)
        assert player["pr"] == pytest.approx(500 * (player["checker"]["lost"] + player["cube"]["lost"]) / 2, abs=0.1)


def test_the_equity_lost_is_that_of_gnubgs_own_analysis(program, reviewer, tmp_path):
    (file := tmp_path / "match.mat").write_text(write_mat(played_match(3, doubling=0.3, length=5).match))
    players = review_fields(reviewed(reviewer, from_file(file), plies=1))["players"]
    for ours, theirs in zip(players, analyse_match(file, plies=1), strict=True):
        assert {kind: ours[kind]["lost"] for kind in theirs} == pytest.approx(theirs, rel=0.02)


def test_forced_and_obvious_decisions_do_not_count(program, reviewer, tmp_path):
    file = mat_file(tmp_path, ("21: 6/5 6/4", "65: 6/off 6/1"))
    lost_race = "; Set Pos=------O------------b------/0\n  1)"
    file.write_text(file.read_text().replace("  1)", lost_race).replace("3 point", "1 point"))
    players = review_fields(reviewed(reviewer, from_file(file)))["players"]
    assert (players[1]["pr_decisions"], players[1]["pr"]) == (0, None)


def test_the_error_rate_counts_obvious_decisions_too(program, reviewer, tmp_path):
    file = mat_file(tmp_path, ("21: 6/5 6/4", "65: 6/off 6/1"))
    lost_race = "; Set Pos=------O------------b------/0\n  1)"
    file.write_text(file.read_text().replace("  1)", lost_race).replace("3 point", "1 point"))
    loser = review_fields(reviewed(reviewer, from_file(file)))["players"][0]
    assert (loser["pr_decisions"], loser["pr"], loser["decisions"], loser["error_rate"]) == (0, None, 1, 0)


def test_a_beginners_review_has_no_notation(program, reviewer):
    found = review_fields(reviewed(reviewer, record_of(short_match())), IN_WORDS)
    words = [turn[field] or "" for turn in found["games"][0]["turns"] for field in ("made", "best", "why")]
    assert "from the 8-point to the 5-point" in " ".join(words) and not any("/" in each for each in words)


def test_without_gnubg_there_are_chances_and_luck_but_no_mistakes(no_gnubg, reviewer, progress):
    found = review_fields(reviewed(reviewer, record_of(short_match())))
    assert (len(found["games"][0]["chances"]), found["costliest"], progress_fields(progress)) == (
        3,
        [],
        {"players": []},
    )


def test_a_review_that_was_stopped_goes_on_from_its_last_whole_game(program, reviewer):
    record, heard = record_of(played_match(4, doubling=0.3, length=5)), []
    first_game = len(record.games[0])

    def stop_in_the_second_game(done, total):
        if done > first_game:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reviewer.review(record, stop_in_the_second_game, plies=0)
    assert reviewer.review(record, lambda done, total: heard.append(done), plies=0).is_whole
    assert heard[0] == first_game


def test_the_command_reviews_the_latest_match_and_opens_it_again_with_no_engine(command, program, monkeypatch):
    store_in_journal(short_match())
    printed = command("review", "--turns").stdout
    parts = ("Ann's chance of winning", "Bob (O) to take or pass", "eXtreme Gammon", "3-1 Ann: 6/5 6/3  Better by")
    assert all(part in printed for part in parts)
    assert "Exercises waiting on the page for Ann: 2" in command("review", "--progress").stdout
    assert "no game 2" in command.refusal("review", "1", "--game", "2")
    monkeypatch.setenv("PI_COMPANION_GNUBG", "")
    assert command("review", "--turns").stdout == printed


def test_a_review_is_given_even_if_it_cannot_be_stored(command, no_gnubg, home):
    store_in_journal(short_match())
    (home / "reviews.sqlite").write_text("not a database " * 20)
    done = command("review")
    assert "Ann: luck" in done.stdout and "reviews.sqlite cannot be used" in done.stderr


def mat_file(folder, *lines):
    rows = [f"{number:3}) {left:32}{right}" for number, (left, right) in enumerate(lines, 1)]
    (file := folder / "typed.mat").write_text(
        "\n".join([" 3 point match", "", " Game 1", f"{' Ann : 0':37}Bob : 0", *rows, ""])
    )
    return file


@pytest.mark.parametrize(("later", "known"), [("10/4 6/4", 1), ("9/3 6/4", 6)], ids=["mistyped", "condoned"])
def test_no_turn_is_judged_on_a_board_that_a_typing_error_made(tmp_path, command, no_gnubg, later, known):
    lines = [("32: 13/9 13/11", "31: 8/5 6/5"), ("61: 13/7 8/7", "42: 8/4 6/4"), (f"62: {later}", "21: 13/10")]
    file = mat_file(tmp_path, *lines)
    assert len(from_file(file).games[0]) == known
    told = "Game 1: 5 turns were skipped, as the board is not known after line 5."
    assert (told in command("review", str(file)).stdout) == (known == 1)


def test_a_transcripts_doubtful_turns_and_its_unseen_cube_are_not_judged(tmp_path, program, reviewer):
    plays = "65 24/13", "31 6/3 6/5?", "66 24/18 13/7(3)", "21 6/4 6/5?", "31 8/5 6/5", "21 8/6 6/5?", "42 8/4 6/4"
    stored_transcript(file := tmp_path / "video.mat", *plays)
    judged = [each.step for each in reviewed(reviewer, from_file(file)).steps() if each.step.counts]
    assert [each.turn for each in judged] == [1, 3, 5, 7]
    assert not any(each.state.has_cube for each in judged)


def test_a_play_whose_roll_is_not_known_is_not_judged_after_an_export(tmp_path):
    file = mat_file(tmp_path, ("51: 13/7", "31: 8/5 6/5"))
    file.write_text("; In game 1, turn 1: dice inferred as 5-1 or 4-2\n" + file.read_text())
    assert [each.made is not None for each in from_file(file).games[0]] == [False, True]


def test_a_double_that_was_not_allowed_is_not_judged(tmp_path):
    file = mat_file(tmp_path, ("31: 8/5 6/5", "Doubles => 2"), ("Takes", "42: 8/4 6/4"))
    assert len(from_file(file).games[0]) == 4
    file.write_text(file.read_text().replace("Bob : 0", "Bob : 2"))
    assert [str(each.made) for each in from_file(file).games[0]] == ["8/5 6/5", "8/4 6/4"]


def test_hint_takes_an_id_that_is_pasted_with_its_labels_and_no_quotes(command, no_gnubg):
    words = ["GNU", "Backgammon", "Position", "ID:", "4HPwATDgc/ABMA", "Match", "ID", ":", "cAkAAAAAAAAA"]
    assert command("hint", *words, "31").stdout == command("hint", "4HPwATDgc/ABMA:cAkAAAAAAAAA", "31").stdout != ""
