"""What the columns of a class list are called, by gradebooks and by people."""

import re
import unicodedata
from collections.abc import Sequence

# Where a file has several columns of one kind, the heading listed first wins.
_HEADINGS = {
    "login": "SIS Login ID, Username, Login, Login ID, Login name, NetID, Benutzername, "
    "Anmeldename, Nom d'utilisateur, Identifiant, Nombre de usuario, Usuario, Gebruikersnaam",
    "email": "Email, Email address, Emails, Student email, University email, Mail, E-Mail-Adresse, "
    "Courriel, Adresse de courriel, Adresse e-mail, Correo, Correo electrónico, "
    "Dirección de correo, E-mailadres",
    "given": "First name, Given name, Given names, Forename, Forenames, First, Vorname, Prénom, "
    "Nombre, Voornaam",
    "family": "Last name, Family name, Surname, Last, Nachname, Familienname, Nom de famille, "
    "Apellidos, Apellido(s), Apellido, Achternaam",
    "name": "Full name, Student name, Name, Student, Display name, Nom, Nombre completo, Naam",
    "student_id": "SIS User ID, OrgDefinedId, Student ID, ID number, Student number, Student no, "
    "Matriculation number, Matrikelnummer, Matrikelnr, ID-Nummer, Numéro d'identification, "
    "Numéro étudiant, Número de ID, Studentnummer, ID",
    "section": "Section, Sections, Group, Groups, Tutorial group, Tutorial, Lab group, "
    "Seminar group, Recitation, Gruppe, Gruppen, Groupe, Grupo, Groep",
    "status": "Enrolment status, Enrollment status, Registration status, Status",
}
_TELLTALES = {
    "canvas": {"sisloginid", "sisuserid"},
    "brightspace": {"orgdefinedid", "endoflineindicator"},
    "blackboard": {"lastaccess", "availability"},
    "moodle": {"lastdownloadedfromthiscourse", "idnumber"},
}
_BLACKBOARD_ITEM = re.compile(r"(.+?) ?(?:\[[^\[\]]*\])? ?\|\d+")


def fold(text: str) -> str:
    """Letters and digits alone, with no case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


_FOLDED = {kind: [fold(each) for each in names.split(", ")] for kind, names in _HEADINGS.items()}


def system_of(header: Sequence[str]) -> str | None:
    """The gradebook that exported the file, if one did."""
    folded = {fold(cell) for cell in header}
    return next((system for system, signs in _TELLTALES.items() if signs & folded), None)


def columns_of(header: Sequence[str]) -> dict[str, int]:
    """The position of each kind of column that the row names."""
    folded = [fold(cell) for cell in header]
    found = {}
    for kind, names in _FOLDED.items():
        if name := next((name for name in names if name in folded), None):
            found[kind] = folded.index(name)
    if "given" in found and "family" not in found and "name" in found:
        found["family"] = found.pop("name")  # As in "Name, Vorname" and "Nom, Prénom".
    if "id" in folded and system_of(header) == "canvas":
        found["internal_id"] = folded.index("id")
        if found["student_id"] == found["internal_id"]:
            del found["student_id"]
    return found


def blackboard_items(header: Sequence[str]) -> dict[str, str]:
    """Each item's title, with the heading under which Blackboard takes its grades back."""
    return {found[1]: cell for cell in header if (found := _BLACKBOARD_ITEM.fullmatch(cell))}
