from remit.agent import cookies


def test_a_cookie_goes_only_where_a_browser_would_send_it():
    lines = ["sid=1; Path=/; Secure; Partitioned", "wide=2; Domain=corp.test; Path=/oa", "alien=3; Domain=other.test"]
    jar = cookies.received(lines, "https://crm.corp.test/login")

    assert cookies.header(jar, "https://crm.corp.test/oa/x") == "wide=2; sid=1"
    assert cookies.header(jar, "https://erp.corp.test/oa") == "wide=2"
    for url in ("http://crm.corp.test/oauth", "https://other.test/", "https://evilcorp.test/oa"):
        assert cookies.header(jar, url) == ""


def test_a_response_renews_and_deletes_cookies():
    old = cookies.received(["a=1", "b=1", "c=1"], "http://crm.test/")
    new = cookies.received(["a=2", "b=; Max-Age=0", "c=; Expires=Thu, 01 Jan 1970 00:00:00 GMT"], "http://crm.test/")

    assert cookies.header(cookies.merged(old, new), "http://crm.test/") == "a=2"
