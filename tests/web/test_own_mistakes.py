from app.services.study import mistakes

CLASSIC = "/exercises/q-late-update?classic=1"


def test_any_mistake_can_be_seen_in_full_and_run_in_a_lab(room, monkeypatch):
    monkeypatch.setattr(mistakes, "SHOWN_IN_FULL", 1)
    ada = room.person("ada")
    ada.answer(CLASSIC, target="9")  # -1 + 10, with no discount.
    room.wait(minutes=1)
    ada.answer(CLASSIC, target="8.1")  # 0.9 × (-1 + 10).
    page = ada.get("/mistakes")
    assert page.soup.select_one(".own-mistake")["data-mistake"] == "discounts-reward"
    card = ada.get(page.soup.select_one("#others a")["href"]).soup.select_one(".own-mistake")
    assert card["data-mistake"] == "no-discount" and "You answered: 9" in card.text
    assert "no-discount" in card.find("a", string="Run my mistake")["href"]
