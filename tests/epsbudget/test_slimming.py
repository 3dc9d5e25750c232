def test_a_served_script_has_neither_comments_nor_indentation(server):
    visitor = server.visitor()
    for script in visitor.get("/en/").html.select("script"):
        code = visitor.get(script["src"]).content.decode()
        assert "use strict" in code
        assert "// " not in code
        assert "\n " not in code


def test_a_page_has_no_indentation(anonymous):
    assert b"\n<head>\n<meta" in anonymous.get("/en/").content
