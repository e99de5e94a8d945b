import pytest

import seedb
from seedb.web.urls import to_url, web_address


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.com/a?b", "https://example.com/a?b"),
        (" desk.test:8080/pens ", "http://desk.test:8080/pens"),
        ("localhost:3000/", "http://localhost:3000/"),
        ("192.168.1.4/admin", "http://192.168.1.4/admin"),
        ("[::1]:80/", "http://[::1]:80/"),
        ("http://example.com/", "http://example.com/"),
    ],
)
def test_an_address_means_the_same_page_wherever_it_is_given(tmp_path, typed, url):
    assert to_url(typed, str(tmp_path)) == web_address(typed) == url


@pytest.mark.parametrize("typed", ["", "two words", "/etc/hosts", "file:///etc/hosts", "http://", "a.test:0"])
def test_only_the_web_is_a_web_address(typed):
    with pytest.raises(seedb.Error, match="BAD_VALUE"):
        web_address(typed)
