from uuid import uuid4

import pytest

SHOP = "https://shop.example"
WEBHOOK = "/webhooks/rest/webhook"


def test_allowed_origin_gets_cors_headers_on_replies_and_errors(server, sender):
    preflight = {"Origin": SHOP, "Access-Control-Request-Headers": "content-type"}
    replies = [
        server.send_request(WEBHOOK, headers=preflight, method="OPTIONS"),
        *(server.post_message(sender, text, {"Origin": SHOP}) for text in ("hello", "x" * 2001, "x" * 70_000)),
    ]
    assert [reply.status for reply in replies] == [204, 200, 413, 413]
    assert {reply.headers["Access-Control-Allow-Origin"] for reply in replies} == {SHOP}
    assert replies[0].headers["Access-Control-Allow-Headers"] == "content-type"


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://shop.example", f"{SHOP}.other.example"])
def test_other_origin_is_rejected_before_the_turn(server, sender, origin):
    reply = server.post_message(sender, "switch to Theo", {"Origin": origin})
    assert reply.status == 403
    assert "--allow-origin" in reply.json["error"]
    assert "Access-Control-Allow-Origin" not in reply.headers
    assert server.send_request("/personas", headers={"Origin": origin}).status == 403
    assert server.send_message(sender, "who are you?")[0].startswith("I'm Mira")


@pytest.mark.parametrize(
    ("name", "status"),
    [("127.0.0.1", 200), ("localhost", 200), ("[::1]", 200), ("shop.example", 200), ("rebound.example", 403)],
)
def test_same_origin_is_allowed_except_after_dns_rebinding(server, sender, name, status):
    host = f"{name}:{server.port}"
    assert server.post_message(sender, "hello", {"Host": host, "Origin": f"http://{host}"}).status == status
    assert server.send_request("/personas", headers={"Host": host}).status == status


def test_rate_limit_per_sender(host, sender):
    replies = [host.post_message(sender, "/menu", {"X-Forwarded-For": "192.0.2.1"}) for _ in range(20)]
    assert [reply.status for reply in replies[:10]] == [200] * 10
    rejection = next(reply for reply in replies if reply.status == 429)
    assert "10 messages a minute" in rejection.json["error"]
    assert 1 <= int(rejection.headers["Retry-After"]) <= 6
    assert host.post_message(uuid4().hex, "/menu", {"X-Forwarded-For": "192.0.2.1"}).status == 200


@pytest.mark.parametrize("forwarded", ["198.51.100.{n}, 192.0.2.2, 10.0.0.5", "192.0.2.3:{n}", "2001:db8::{n}"])
def test_rate_limit_per_address_ignores_forged_forwarded_entries(host, forwarded):
    statuses = [host.send_request(WEBHOOK, {}, {"X-Forwarded-For": forwarded.format(n=n)}).status for n in range(200)]
    assert statuses[:100] == [400] * 100
    assert 429 in statuses
    assert host.send_request(WEBHOOK, {}, {"X-Forwarded-For": "192.0.2.4"}).status == 400
