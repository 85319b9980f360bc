"""A builder with no shell, who sets the real program's wires up from its page."""

from tests.end_to_end.running import Run, shown


def test_pins_are_chosen_and_tested_in_mid_match_in_the_tables_language(home, monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    monkeypatch.setenv("GPIOZERO_MOCK_PIN_CLASS", "mockpwmpin")
    with Run("--length", 3) as run:
        before = shown(run.play(4))
        assert "same pin" in run.client.post("/device", json={"pins": {"green": 5}}).json()["error"]
        run.client.post("/language", json={"language": "fi"}).raise_for_status()
        run.lines.clear()
        run.client.post("/device", json={"buttons": 1, "pins": {"green": 4}}).raise_for_status()
        run.heard("Edellinen ottelu jatkuu")
        assert shown(run.until()) == before
        assert "Pitkä pito" in run.client.get("/device/card.svg").text

        run.client.post("/device/run", json={"action": "wiring"})
        prompt = ""
        while not prompt.startswith("Vihreä"):
            check_up = run.until(lambda parts, old=prompt: parts["device"]["checkUp"]["prompt"] != old)["device"]
            prompt = check_up["checkUp"]["prompt"]
            run.client.post("/device/answer", json={"prompt": prompt, "yes": not prompt.startswith("Vihreä")})
        run.until(lambda parts: parts["device"]["checkUp"]["prompt"] != prompt)
        run.client.post("/device/run", json={"action": "stop"})
        checks = run.until(lambda parts: not parts["device"]["checkUp"]["running"])["device"]["checkUp"]["checks"]
        assert ["GPIO4" in each["advice"] for each in checks if not each["ok"]] == [True]
    assert {"buttons = 1", "green = 4", 'language = "fi"'} <= set((home / "settings.toml").read_text().splitlines())
