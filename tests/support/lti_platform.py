"""An LTI platform on loopback. lti1p3platform signs and verifies its tokens. Its score service has Moodle's rules."""

import json
import threading
import time
from datetime import datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.registration import Registration
from pylti1p3.dynamic_registration import generate_key_pair

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
GRADE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/"
ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
CLIENT_ID, DEPLOYMENT_ID, CONTEXT_ID = "client-1", "deployment-1", "course-1"
PAGE_SIZE = 2


class LoopbackPlatform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.platform = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        private_key, public_key = generate_key_pair(2048)
        self._registration = Registration().set_iss(self.url).set_client_id(CLIENT_ID)
        self._registration.set_platform_private_key(private_key).set_platform_public_key(public_key)
        self.members = {}
        self.scores = {}  # By (exercise, user id): every accepted score, in order.
        self.refused_scores = []  # (user id, score)
        self.is_score_service_down = False
        self.failing_paths = set()
        self.on_score = None  # Called before a score is stored.
        self.browser_claims = {}  # The claims of the next launch through /auth.
        self.pages = {}  # HTML by path.
        self.content_items = []
        self.token_client_ids = []

    def get_registration_by_params(self):
        return self._registration

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *exception_info):
        self._server.shutdown()
        self._server.server_close()

    def add_member(self, user_id, role="Learner", **fields):
        defaults = {"name": user_id.title(), "email": f"{user_id}@example.org"}
        self.members[user_id] = {"user_id": user_id, "roles": [role], **defaults, **fields}

    def build_claims(self, user_id, exercise_name="ex2"):
        member = self.members[user_id]
        return {
            "iss": self.url,
            "aud": CLIENT_ID,
            "sub": user_id,
            "exp": time.time() + 60,
            "name": member["name"],
            "email": member["email"],
            CLAIM + "roles": [f"{ROLE}#{role}" if ":" not in role else role for role in member["roles"]],
            CLAIM + "version": "1.3.0",
            CLAIM + "message_type": "LtiResourceLinkRequest",
            CLAIM + "deployment_id": DEPLOYMENT_ID,
            CLAIM + "context": {"id": CONTEXT_ID},
            CLAIM + "resource_link": {"id": "link-1"},
            CLAIM + "custom": {"exercise": exercise_name},
            "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice": {
                "context_memberships_url": f"{self.url}/members/0"
            },
            "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint": {
                "scope": [GRADE_SCOPE + "score", GRADE_SCOPE + "lineitem.readonly"],
                "lineitems": f"{self.url}/items",
                "lineitem": f"{self.url}/items/ex2?type_id=1",
            },
        }

    def build_deep_link_claims(self, user_id):
        return self.build_claims(user_id) | {
            CLAIM + "message_type": "LtiDeepLinkingRequest",
            "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings": {
                "deep_link_return_url": f"{self.url}/selected",
                "accept_types": ["ltiResourceLink"],
                "accept_presentation_document_targets": ["iframe", "window"],
            },
        }

    def sign_claims(self, claims, private_key=None):
        private_key = private_key or self._registration.get_platform_private_key()
        return Registration.encode_and_sign(claims, private_key, {"kid": self._registration.get_kid()})

    def get_scores(self, user_id, exercise_name="ex2"):
        return [score.get("scoreGiven") for score in self.scores.get((exercise_name, user_id), [])]

    def route_request(self, path, query, body, token):
        """Return a status code, and JSON data or HTML."""
        if path in self.failing_paths:
            return 503, {}
        match path.split("/")[1:]:
            case ["jwks"]:
                return 200, self.get_jwks()
            case ["token"]:
                form = dict(parse_qsl(body))
                self.token_client_ids.append(self.tool_validate_and_decode(form["client_assertion"])["sub"])
                return 200, self.get_access_token(form)
            case ["members", index] if self.validate_token(token, [ROSTER_SCOPE]):
                return 200, {"members": list(self.members.values())[int(index) : int(index) + PAGE_SIZE]}
            case ["items"] if self.validate_token(token, [GRADE_SCOPE + "lineitem.readonly"]):
                return 200, [
                    {"id": f"{self.url}/items/{name}?type_id=1", "resourceId": name} for name in ("ex1", "ex2")
                ]
            case ["items", name, "scores"] if self.validate_token(token, [GRADE_SCOPE + "score"]):
                return self._store_score(name, json.loads(body)), {}
        return self._route_setup_request(path, query, body)

    def _route_setup_request(self, path, query, body):
        match path:
            case "/configuration":
                return 200, {
                    "issuer": query.get("issuer", self.url),
                    "authorization_endpoint": f"{self.url}/auth",
                    "token_endpoint": f"{self.url}/token",
                    "jwks_uri": f"{self.url}/jwks",
                    "registration_endpoint": f"{self.url}/register",
                    "https://purl.imsglobal.org/spec/lti-platform-configuration": {},
                }
            case "/register":
                self._registration.set_tool_key_set_url(json.loads(body)["jwks_uri"])
                return 200, {"client_id": CLIENT_ID, TOOL_CONFIGURATION: {"deployment_id": DEPLOYMENT_ID}}
            case "/auth":
                id_token = self.sign_claims(self.browser_claims | {"nonce": query["nonce"]})
                return 200, build_posting_page(query["redirect_uri"], id_token=id_token, state=query["state"])
            case "/selected":
                self.content_items = self.validate_deeplinking_resp(dict(parse_qsl(body)))
                return 200, "<h1>Selected</h1>"
        return (200, self.pages[path]) if path in self.pages else (404, {})

    def _store_score(self, exercise_name, score):
        if self.on_score:
            self.on_score()
        history = self.scores.setdefault((exercise_name, score["userId"]), [])
        seconds = [int(datetime.fromisoformat(item["timestamp"]).timestamp()) for item in [*history, score]]
        refusal_status = 503 if self.is_score_service_down else 409
        if self.is_score_service_down or (history and seconds[-2] >= seconds[-1]):
            self.refused_scores.append((score["userId"], score.get("scoreGiven")))
            return refusal_status
        history.append(score)
        return 200


def build_posting_page(url, **fields):
    inputs = "".join(f'<input name="{name}" value="{escape(value)}">' for name, value in fields.items())
    return f'<form method="post" action="{escape(url)}">{inputs}</form><script>document.forms[0].submit()</script>'


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        platform, url = self.server.platform, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        token = self.headers.get("authorization", "").removeprefix("Bearer ")
        status_code, data = platform.route_request(url.path, dict(parse_qsl(url.query)), body, token)
        self.send_response(status_code)
        self.send_header("content-type", "text/html" if isinstance(data, str) else "application/json")
        if url.path.startswith("/members/"):
            next_index = int(url.path.removeprefix("/members/")) + PAGE_SIZE
            if next_index < len(platform.members):
                self.send_header("link", f'<{platform.url}/members/{next_index}>; rel="next"')
        self.end_headers()
        self.wfile.write((data if isinstance(data, str) else json.dumps(data)).encode())

    do_POST = do_GET

    def log_message(self, *arguments):
        pass
