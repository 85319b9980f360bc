"""The tables of `coach.sqlite`, and the upgrade from format 2."""

FORMAT_VERSION = 3
GUEST = "Guest"
"""The pupil who is learning while nobody has given a name."""

_PUPIL = "pupil TEXT NOT NULL REFERENCES pupils ON UPDATE CASCADE ON DELETE CASCADE"
TABLES = f"""
    CREATE TABLE pupils (name TEXT PRIMARY KEY, chosen INTEGER DEFAULT 0);
    CREATE TABLE former_names ({_PUPIL}, name TEXT PRIMARY KEY);
    CREATE TABLE results (
        {_PUPIL}, match TEXT, began TEXT, decisions INTEGER, lost REAL, fingerprint TEXT, opponent TEXT,
        is_over INTEGER, choices INTEGER, removed INTEGER DEFAULT 0, PRIMARY KEY (pupil, match)
    );
    CREATE TABLE exercises (
        {_PUPIL}, position TEXT, answer TEXT, played TEXT, loss REAL, skill TEXT,
        streak INTEGER DEFAULT 0, misses INTEGER DEFAULT 0, due REAL DEFAULT 0, match TEXT,
        PRIMARY KEY (pupil, position)
    );
    CREATE TABLE lessons_done ({_PUPIL}, lesson TEXT, PRIMARY KEY (pupil, lesson));
    CREATE TABLE own_lessons (number INTEGER PRIMARY KEY AUTOINCREMENT, lesson BLOB UNIQUE);
    CREATE TABLE assignments (
        {_PUPIL}, lesson REFERENCES own_lessons ON DELETE CASCADE, PRIMARY KEY (pupil, lesson)
    )
"""
PUPILS_TABLES = ("former_names", "results", "exercises", "lessons_done", "assignments")
"""The tables whose rows belong to a pupil."""

# Format 2 did not know who had done a lesson, so its ticks go to the guest. A solved exercise is due again in a day.
FROM_FORMAT_2 = f"""
    ALTER TABLE results RENAME TO old_results;
    ALTER TABLE exercises RENAME TO old_exercises;
    {TABLES};
    INSERT INTO pupils (name)
        SELECT name FROM old_results UNION SELECT name FROM old_exercises UNION SELECT '{GUEST}' FROM lessons;
    INSERT INTO results (pupil, match, began, decisions, lost, choices, is_over)
        SELECT name, match, began, decisions, lost, decisions, match NOT IN unfinished FROM old_results ORDER BY rowid;
    INSERT INTO exercises (pupil, position, answer, loss, streak, due)
        SELECT name, position, answer, loss, solved, CASE WHEN solved THEN strftime('%s', 'now', '+1 day') ELSE 0 END
        FROM old_exercises;
    INSERT INTO lessons_done SELECT '{GUEST}', name FROM lessons;
    DROP TABLE old_results;
    DROP TABLE old_exercises;
    DROP TABLE lessons;
    DROP TABLE unfinished
"""
UPGRADES = {0: TABLES, 2: FROM_FORMAT_2}
