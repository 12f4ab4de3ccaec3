import pytest


@pytest.mark.django_db
def test_a_wrong_address_gets_json_in_the_api_and_a_page_elsewhere(client):
    for answer in (client.get("/api/v1/sessions/17"), client.post("/api/v1/explain/")):
        assert (answer.status_code, list(answer.json())) == (404, ["detail"])
    assert client.get("/nowhere")["Content-Type"].startswith("text/html")
