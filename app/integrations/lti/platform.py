"""What the two sides know of each other, and how they exchange it by dynamic registration."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field

from app.integrations import openid, remote
from app.integrations.persons import Described, Identifier, Person
from app.integrations.remote import Url

SCORES = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
COLUMNS = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
# The custom parameters of a launch.
LOGIN, PAGE = "qtutor_login", "qtutor_page"


@dataclass(frozen=True)
class Platform:
    issuer: str
    client_id: str
    deployments: list[str]
    login_url: str
    token_url: str
    keys_url: str
    # Blank where it is the token address itself.
    token_audience: str = ""
    trusts_details: bool = False

    def person(self, who: Described, subject: str, login: str | None, student_id: str) -> Person:
        return Person(
            issuer=self.issuer,
            subject=subject,
            name=who.full_name,
            login=login,
            email=who.email,
            student_id=student_id,
            trusts_email=who.is_trusted(by_default=self.trusts_details),
            trusts_id=self.trusts_details,
        )


@dataclass(frozen=True)
class Tool:
    """This site, at `base`."""

    base: str

    @property
    def login_url(self) -> str:
        return f"{self.base}/lti/login"

    @property
    def launch_url(self) -> str:
        return f"{self.base}/lti/launch"

    @property
    def choosing_url(self) -> str:
        """Its own address, so that the first step can tell deep linking from a launch."""
        return f"{self.launch_url}?choose=1"

    @property
    def keys_url(self) -> str:
        return f"{self.base}/lti/jwks"

    @property
    def custom_parameters(self) -> dict[str, str]:
        return {LOGIN: "$User.username"}

    def registration(self, title: str, *, for_canvas: bool) -> dict[str, Any]:
        choosing: dict[str, Any] = {
            "type": "LtiDeepLinkingRequest",
            "target_link_uri": self.choosing_url,
            "label": title,
        }
        configuration = {
            "domain": urlsplit(self.base).netloc,
            "target_link_uri": self.launch_url,
            "custom_parameters": self.custom_parameters,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [choosing, {"type": "LtiResourceLinkRequest"}],
        }
        if for_canvas:
            # Canvas shows a tool only where it asks to be, and by default sends it no names.
            configuration["messages"] = [
                choosing | {"placements": ["assignment_selection", "link_selection"]}
            ]
            configuration["https://canvas.instructure.com/lti/privacy_level"] = "public"
        return {
            "application_type": "web",
            "client_name": title,
            "grant_types": ["client_credentials", "implicit"],
            "response_types": ["id_token"],
            "initiate_login_uri": self.login_url,
            "redirect_uris": [self.launch_url, self.choosing_url],
            "jwks_uri": self.keys_url,
            "token_endpoint_auth_method": "private_key_jwt",
            "scope": f"{SCORES} {COLUMNS} {MEMBERS}",
            TOOL_CONFIGURATION: configuration,
        }


class _Product(BaseModel):
    product_family_code: str = ""


class _Offer(openid.Discovered):
    registration_endpoint: Url
    authorization_server: str = ""
    product: _Product = Field(
        _Product(), alias="https://purl.imsglobal.org/spec/lti-platform-configuration"
    )


class _Deployed(BaseModel):
    deployment_id: Identifier | None = None


class _Registered(BaseModel):
    client_id: Identifier
    tool: _Deployed = Field(_Deployed(), alias=TOOL_CONFIGURATION)


async def register(tool: Tool, title: str, configuration_url: str, token: str) -> Platform:
    """The issuer need not host `configuration_url`: every hosted Canvas shares one issuer."""
    headers = remote.bearer(token)
    document = await remote.request_json("GET", configuration_url, headers=headers)
    offer = remote.parsed(_Offer, document, "The platform's description of itself")
    is_canvas = offer.product.product_family_code == "canvas"
    wanted = tool.registration(title, for_canvas=is_canvas)
    reply = await remote.request_json(
        "POST", offer.registration_endpoint, headers=headers, json=wanted
    )
    registered = remote.parsed(_Registered, reply, "The platform's reply to the registration")
    return Platform(
        issuer=offer.issuer,
        client_id=registered.client_id,
        deployments=[registered.tool.deployment_id] if registered.tool.deployment_id else [],
        login_url=offer.authorization_endpoint,
        token_url=offer.token_endpoint,
        keys_url=offer.jwks_uri,
        # Canvas names an authorisation server, yet checks the audience against its token address.
        token_audience="" if is_canvas else offer.authorization_server,
    )
