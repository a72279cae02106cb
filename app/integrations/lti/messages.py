"""What passes through the browser: the log-in request, the launch, and the chosen links."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, Field

from app.errors import ForbiddenError, UserError
from app.integrations import openid, remote
from app.integrations.lti.platform import COLUMNS, LOGIN, PAGE, SCORES, Platform, Tool
from app.integrations.persons import Described, Identifier, Person, Text
from app.integrations.remote import Url

CORE = "https://purl.imsglobal.org/spec/lti/claim/"
LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
INITIATION = ("iss", "client_id", "login_hint", "lti_message_hint", "target_link_uri")
LONGEST_HINT = 4000


def check_initiation(platform: Platform, given: Mapping[str, str]) -> None:
    if not (given.get("iss") and given.get("login_hint")):
        raise UserError(
            "This address starts a launch, and needs “iss” and “login_hint” from the platform. "
            "Follow a link in your course there."
        )
    if any(len(value) > LONGEST_HINT for value in given.values()):
        raise UserError(f"No parameter of a launch may be over {LONGEST_HINT:,} characters.")
    for name, what, wanted in (
        ("iss", "issuer", platform.issuer),
        ("client_id", "client ID", platform.client_id),
    ):
        if given.get(name, wanted) != wanted:
            raise ForbiddenError(
                f"The platform gave “{given[name][:255]}” as its {what}, but “{wanted}” is set up "
                "here. They must match letter for letter."
            )


def is_for_choosing(initiation: Mapping[str, str]) -> bool:
    return "choose=1" in initiation.get("target_link_uri", "")


def authentication_url(
    platform: Platform, tool: Tool, initiation: Mapping[str, str], state: str, nonce: str
) -> str:
    return openid.authentication_url(
        platform.login_url,
        scope="openid",
        response_type="id_token",
        response_mode="form_post",
        prompt="none",
        client_id=platform.client_id,
        redirect_uri=tool.launch_url,
        state=state,
        nonce=nonce,
        **{name: value for name, value in initiation.items() if name.endswith("_hint")},
    )


def course_role(roles: Iterable[str]) -> Literal["student", "assistant", "instructor"] | None:
    """Roles in the institution say nothing of this course: its teachers may study here."""
    held = {role.removeprefix(MEMBERSHIP).lstrip("#/") for role in roles}
    # An assistant is a kind of instructor, and is sent with both roles.
    if any(role.startswith(("Instructor#TeachingAssistant", "Instructor#Grader")) for role in held):
        return "assistant"
    principal = {role.partition("#")[0] for role in held}
    if principal & {"Instructor", "Administrator"}:
        return "instructor"
    return "student" if "Learner" in principal else None


class Context(BaseModel):
    id: Identifier
    title: Text = ""
    label: Text = ""


class _Gradebook(BaseModel):
    scope: list[str] = []
    lineitem: Url | Literal[""] | None = None
    lineitems: Url | Literal[""] | None = None


class _Roster(BaseModel):
    context_memberships_url: Url | None = None


class _Records(BaseModel):
    person_sourcedid: Text = ""


class Choosing(BaseModel):
    deep_link_return_url: Url
    accept_types: list[str]
    accept_multiple: bool = False
    accept_lineitem: bool = True
    data: Any = None


class Launch(Described):
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(
        alias=f"{CORE}message_type"
    )
    version: Literal["1.3.0"] = Field(alias=f"{CORE}version")
    sub: Identifier
    deployment: Identifier = Field(alias=f"{CORE}deployment_id")
    roles: list[str] = Field(alias=f"{CORE}roles")
    context: Context = Field(alias=f"{CORE}context")
    target: str = Field("", alias=f"{CORE}target_link_uri")
    # PHP writes an empty object as an empty list.
    custom: dict[str, Any] | tuple[()] | None = Field(None, alias=f"{CORE}custom")
    records: _Records = Field(_Records(), alias=f"{CORE}lis")
    gradebook: _Gradebook = Field(
        _Gradebook(), alias="https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
    )
    roster: _Roster = Field(
        _Roster(), alias="https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
    )
    choosing: Choosing | None = Field(None, alias=f"{LINKING}deep_linking_settings")

    def person(self, platform: Platform) -> Person:
        return platform.person(self, self.sub, self._custom(LOGIN), self.records.person_sourcedid)

    def page(self, tool: Tool) -> str:
        """Where the link leads: as chosen by deep linking, or as pasted into the platform."""
        if chosen := self._custom(PAGE):
            return chosen
        pasted = self.target.removeprefix(tool.base)
        return pasted if pasted.startswith("/") and not pasted.startswith("/lti/") else "/"

    @property
    def column_url(self) -> str | None:
        return self.gradebook.lineitem or None if SCORES in self.gradebook.scope else None

    @property
    def columns_url(self) -> str | None:
        return self.gradebook.lineitems or None if COLUMNS in self.gradebook.scope else None

    def _custom(self, name: str) -> str:
        return str(dict(self.custom or {}).get(name) or "")


def read_launch(claims: Mapping[str, Any], platform: Platform) -> Launch:
    launch = remote.parsed(Launch, claims, "The launch")
    if platform.deployments and launch.deployment not in platform.deployments:
        raise ForbiddenError(
            f"The launch came from the deployment “{launch.deployment}”, which is not set up here. "
            "If it should be, an instructor can add its ID to the LTI settings."
        )
    if (launch.kind == "LtiDeepLinkingRequest") != (launch.choosing is not None):
        raise UserError(
            "A launch has deep linking settings if, and only if, it is to choose links."
        )
    if launch.choosing and "ltiResourceLink" not in launch.choosing.accept_types:
        raise UserError("This place takes no LTI links. Add an assignment or an activity instead.")
    return launch


@dataclass(frozen=True)
class Link:
    page: str
    title: str
    # Only an assignment has these, and so a column in the gradebook.
    points: float = 0
    resource_id: str = ""

    @property
    def column(self) -> dict[str, Any]:
        return {"label": self.title, "scoreMaximum": self.points, "resourceId": self.resource_id}


def chosen_links(
    platform: Platform, tool: Tool, deployment: str, choosing: Choosing, links: Sequence[Link]
) -> dict[str, Any]:
    """The claims of the reply to a deep linking request."""
    items = [
        {
            "type": "ltiResourceLink",
            "title": link.title,
            "url": tool.launch_url,
            "custom": tool.custom_parameters | {PAGE: link.page},
            "window": {"targetName": "_blank"},
            **({"lineItem": link.column} if link.points and choosing.accept_lineitem else {}),
        }
        for link in links
    ]
    return {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": secrets.token_urlsafe(),
        f"{CORE}deployment_id": deployment,
        f"{CORE}message_type": "LtiDeepLinkingResponse",
        f"{CORE}version": "1.3.0",
        f"{LINKING}content_items": items,
        **({} if choosing.data is None else {f"{LINKING}data": choosing.data}),
    }
