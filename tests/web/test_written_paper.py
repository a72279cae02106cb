from tests.support.coursework import assign


def test_the_written_paper_is_out_of_35_and_marked_by_its_student(room):
    ada = room.person("ada")
    page = ada.send(ada.get("/papers"), {"allowed": "60"})
    assert "4 questions, 35 marks" in page.text
    assert [tag.get_text() for tag in page.soup.select(".paper-question h2 + span")] == [
        "14 marks",
        *["7 marks"] * 3,
    ]
    ids = [tag["data-question"] for tag in page.soup.select("[data-question]")]
    written = {"_questions": ids, f"{ids[1]}-account": "Online picks, <b>target</b> scores."}
    ada.send(page, written)
    assert not ada.get(f"/answers/{ids[1]}").soup.select("input[type=checkbox]")

    report = ada.send(page, written | {"_do": "hand-in"})
    assert "1 answer still to mark" in report.text and "<b>target</b> scores" in report.text
    boxes = ada.get(f"/answers/{ids[1]}").soup.select("input[type=checkbox]")
    assert len(boxes) == 7
    report = ada.post(
        f"/answers/{ids[1]}/self-mark", {boxes[0]["name"]: [box["value"] for box in boxes[:6]]}
    )
    assert "Marks, self-marked 6 of 35" in report.text and "6 / 7 ✓ Secure" in report.text
    assert "6 / 35, self-marked" in ada.get("/papers").text


def test_the_written_paper_waits_while_one_of_its_questions_is_assigned(room):
    assign(room.instructor(), {"exam-imitation": 7})
    page = room.person("ada").post("/papers/written", {"unit": "deep-rl", "allowed": "60"})
    assert page.status == 422 and "open assignment" in page.text
