"""A teacher at the page: a hint for the board under the camera, and a lesson made of it for one pupil."""

from playwright.sync_api import expect


def test_a_teacher_makes_a_lesson_that_only_its_pupil_is_sent_to(program, visit, monkeypatch):
    monkeypatch.setenv("PI_COMPANION_GNUBG", "")
    teacher = visit(program("demo", "--port", 0, "--seed", 3).address, phone=True)
    page = teacher.page
    teacher.open("Coach")
    teacher.open("Pupils")
    page.get_by_label("Name", exact=True).fill("<i>Ann")
    teacher.press("Add")

    teacher.open("Read a position")
    teacher.press("Use the table's camera")
    page.get_by_label("First die").select_option("5")
    page.get_by_label("Second die").select_option("3")
    teacher.press("Get a hint")
    expect(page.get_by_label("XGID")).to_have_value("XGID=-b----E-C---eE---c-e----B-:0:0:1:53:0:0:0:0:12")

    teacher.press("Make a lesson")
    page.get_by_label("Title").fill("The <b>three")
    page.get_by_label("A sentence for the pupil").fill("Two checkers can meet.")
    teacher.press("Give the lesson")
    teacher.sees("not a legal play of this roll", within=".alerts")
    for point in (8, 3, 6, 3):
        page.locator(f'.position [data-point="{point}"]').press("Enter")
    teacher.press("Give the lesson")
    teacher.open("Start the lesson: The <b>three")
    teacher.sees("Two checkers can meet.")

    teacher.open("Coach")
    teacher.open("Pupils")
    page.get_by_label("Name", exact=True).fill("Bob")
    teacher.press("Add")
    teacher.sees("Start the lesson: Moving")
