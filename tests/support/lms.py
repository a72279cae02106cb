"""A learning platform on loopback, built on the lti1p3platform package.

The package makes and signs launches, checks our tokens and deep links, and guards the services.
This file adds what it leaves to a host: HTTP, storage and dynamic registration. Like Moodle's, the
service addresses end in a query, and a score is refused unless its stamp is a second later.
"""

import html
import json
import threading
from collections import Counter
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from lti1p3platform.exceptions import LineItemNotFoundException
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

CORE = "https://purl.imsglobal.org/spec/lti/claim/"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
LEARNER, INSTRUCTOR = f"{MEMBERSHIP}#Learner", f"{MEMBERSHIP}#Instructor"
ASSISTANT = f"{MEMBERSHIP}/Instructor#TeachingAssistant"


@dataclass
class Click:
    """Someone following a link in the platform."""

    subject: str
    roles: tuple = (LEARNER,)
    name: str | None = None
    email: str | None = None
    login: str | None = None
    context: str = "rl-2027"
    page: str | None = None
    column: str | None = None
    choosing: bool = False
    lasts: int = 300
    claims: dict = field(default_factory=dict)


@cache
def key_pair(_name):
    key = rsa.generate_private_key(65537, 2048)
    form = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    return key, key.public_key().public_bytes(*form).decode()


class _Registration(Registration):
    """Holds its private key parsed, since reading one takes longer than the rest of a launch."""

    def get_kid(self):
        return self.get_jwks()[0]["kid"]


class _Config(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self, **_):
        return self._registration


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data, **_):
        return launch_data


class _Gradebook(AssignmentsGradesService):
    get_results = find_lineitem = update_lineitem = delete_lineitem = None

    def find_lineitems(self, **_):
        return {"content": list(self.lms.columns.values()), "has_next": False}

    def create_lineitem(self, creation_data):
        return self.lms.columns[self.lms.add_column(**creation_data)]

    def update_score(self, line_item_id, score):
        if line_item_id not in self.lms.columns:
            raise LineItemNotFoundException
        if score["userId"] in self.lms.ungradable:
            return UpdateScoreStatus.NOTAPPLIED
        held = self.lms.cells.get((line_item_id, score["userId"]))
        if held and _second(held) >= _second(score):
            return UpdateScoreStatus.OLD_TIMESTAMP
        self.lms.cells[line_item_id, score["userId"]] = score
        self.lms.received.append(score)
        return UpdateScoreStatus.SUCCESS


def _second(score):
    return int(datetime.fromisoformat(score["timestamp"]).timestamp())


class _Roster(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context(id="rl-2027", label="RL", title="RL")

    def get_member_data_page(self, page, limit):
        members = self.lms.members
        content = members[(page - 1) * limit : page * limit]
        return {"content": content, "has_next": page * limit < len(members)}


class Lms(AbstractContextManager):
    def __init__(self, tool_url, host="127.0.0.1"):
        self.tool_url = tool_url
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.lms = self
        self.url = f"http://{host}:{self.server.server_port}"
        self.registration = (
            _Registration()
            .set_iss(self.url)
            .set_client_id("tool-17")
            .set_deployment_id("deployment-1")
            .set_oidc_login_url(f"{tool_url}/lti/login")
            .set_launch_url(f"{tool_url}/lti/launch")
            .set_deeplink_launch_url(f"{tool_url}/lti/launch?choose=1")
            .set_tool_key_set_url(f"{tool_url}/lti/jwks")
        )
        self.use_key("first")
        self.clicks, self.members, self.received, self.chosen = [], [], [], []
        self.columns, self.cells, self.ungradable = {}, {}, set()
        self.requests = Counter()
        # Given the path, it may wait, or return a status with which to fail.
        self.before = self.after = lambda path: None
        self.product = "moodle"
        self.page_size = 2
        self.registered = self.assertion = None
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    @property
    def config(self):
        return _Config(registration=self.registration)

    @property
    def details(self):
        """For the form of the LTI settings."""
        return {
            "issuer": self.url,
            "client_id": "tool-17",
            "deployments": "deployment-1",
            "login_url": f"{self.url}/auth",
            "token_url": f"{self.url}/token",
            "keys_url": f"{self.url}/keys",
        }

    def use_key(self, name):
        private, public = key_pair(name)
        self.registration.set_platform_private_key(private).set_platform_public_key(public)

    def add_column(self, **details):
        key = f"c{len(self.columns) + 1}"
        self.columns[key] = {"id": f"{self.url}/columns/{key}?type_id=4", **details}
        return key

    def shown(self, column, subject):
        score = self.cells[column, subject]
        return (score["scoreGiven"], score["scoreMaximum"]) if "scoreGiven" in score else None

    def start(self, click):
        """The tool's address at which the launch begins."""
        self.clicks.append(click)
        login = _Login(None, self.config)
        login.set_lti_message_hint(str(len(self.clicks) - 1))
        if click.choosing:
            login.set_deeplinking_launch_url()
        return login.initiate_login(click.subject)

    def authenticate(self, query):
        """The form that the browser takes back: `launch_url`, `id_token` and `state`."""
        click = self.clicks[int(query["lti_message_hint"])]
        assert query["login_hint"] == click.subject
        launch = _Launch(SimpleNamespace(get_data=query), self.config)
        launch.set_user_data(click.subject, list(click.roles), click.name, click.email)
        launch.set_launch_context_claim(click.context, context_title=f"Course {click.context}")
        custom = {"qtutor_login": click.login or "$User.username", "qtutor_page": click.page}
        launch.set_custom_parameters_claim({k: v for k, v in custom.items() if v})
        launch.set_ags(f"{self.url}/columns", click.column and self.columns[click.column]["id"])
        launch.set_nrps(f"{self.url}/members")
        if click.choosing:
            launch.set_dl(f"{self.url}/chosen", extra_data="opaque")
        else:
            launch.set_resource_link_claim("link-1")
        launch.set_extra_claims(click.claims)
        return launch.set_id_token_expiration(click.lasts).lti_launch()

    def answer(self, request):
        """Return the status, the body and any more headers."""
        match request.path.split("/")[1:]:
            case ["keys"]:
                return 200, self.config.get_jwks()
            case ["course"]:
                address = html.escape(self.start(self.clicks[-1]))
                return 200, f'<iframe src="{address}" width="760" height="560"></iframe>'
            case ["auth"]:
                form = self.authenticate(request.get_data)
                fields = "".join(f'<input name="{k}" value="{v}">' for k, v in form.items())
                return 200, (
                    f'<form method="post" action="{form["launch_url"]}">{fields}</form>'
                    "<script>document.forms[0].submit()</script>"
                )
            case ["chosen"]:
                self.chosen = self.config.validate_deeplinking_resp(request.form_data)
                return 200, "<h1>Added</h1>"
            case ["token"]:
                grant = self.config.get_access_token(request.form_data)
                sent = request.form_data["client_assertion"]
                self.assertion = jwt.decode(sent, options={"verify_signature": False})
                return 200, grant
            case ["members"]:
                return self._members(request)
            case ["columns", *rest]:
                return self._columns(request, rest)
            case ["configuration" | "register"]:
                return self._registering(request)
        return 404, {}

    def _members(self, request):
        assert "membershipcontainer" in request.headers["accept"]
        request.get_data = {"page": int(request.get_data.get("page", 1)), "limit": self.page_size}
        roster = _Roster(request, self.config, f"{self.url}/members")
        roster.lms = self
        reply = roster.handle_resp(roster.handle_get_members)
        following = reply.result and reply.result.pop("next", None)
        return (
            reply.code,
            reply.result,
            *([("link", generate_next_link(following))] * bool(following)),
        )

    def _columns(self, request, rest):
        book = _Gradebook(request, self.config, f"{self.url}/columns")
        book.lms = self
        if rest:
            assert (rest[1], request.get_data) == ("scores", {"type_id": "4"})
            assert request.headers["content-type"] == "application/vnd.ims.lis.v1.score+json"
            reply = book.handle_resp(book.handle_update_score, line_item_id=rest[0])
            return reply.code, {"message": reply.message}
        if request.method == "POST":
            reply = book.handle_resp(book.handle_create_lineitem)
            return reply.code, reply.result
        reply = book.handle_resp(book.handle_get_lineitems)
        return reply.code, reply.result["content"]

    def _registering(self, request):
        if request.headers["authorization"] != "Bearer leave-to-register":
            return 401, {"error": "invalid_token"}
        spec = "https://purl.imsglobal.org/spec/"
        if request.method == "POST":
            self.registered = request.json
            deployed = {"deployment_id": "deployment-1"} if self.product == "moodle" else {}
            return 200, {"client_id": "tool-17", f"{spec}lti-tool-configuration": deployed}
        return 200, {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/auth",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/keys",
            "registration_endpoint": f"{self.url}/register",
            "authorization_server": "audience.example",
            f"{spec}lti-platform-configuration": {"product_family_code": self.product},
        }


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        lms, parts = self.server.lms, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        is_json = "json" in self.headers.get("content-type", "")
        request = SimpleNamespace(
            method=self.command,
            path=parts.path,
            headers=self.headers,
            get_data=dict(parse_qsl(parts.query)),
            form_data={} if is_json else dict(parse_qsl(body)),
            json=json.loads(body) if is_json else None,
        )
        lms.requests[parts.path.rpartition("/")[2]] += 1
        if status := lms.before(self.path):
            content, headers = {"message": "Down for maintenance"}, []
        else:
            status, content, *headers = lms.answer(request)
        is_page = isinstance(content, str)
        data = (content if is_page else json.dumps(content)).encode()
        self.send_response(lms.after(self.path) or status)
        self.send_header("content-type", "text/html" if is_page else "application/json")
        for name, value in [*headers, ("content-length", len(data))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET

    def log_message(self, *_):
        pass
