"""Safari 16.0, Firefox 115 and Chrome 109 are supported. One of them lacks each feature that is named here."""

import re
from pathlib import Path

import pytest

STATIC = Path(__file__).parents[2] / "calculator/static/calculator"
STYLE_SHEETS = sorted(STATIC.glob("*.css"))
SCRIPTS = sorted(STATIC.glob("*.js"))

NEWER_CSS = {
    "light-dark()": r"light-dark\(",
    "color-mix()": r"color-mix\(",
    "newer colour spaces": r"\b(ok)?(lab|lch)\(",
    "relative colours": r"\(from ",
    ":has()": r":has\(",
    ":user-valid and :user-invalid": r":user-(in)?valid",
    ":dir()": r":dir\(",
    ":nth-child(… of …)": r":nth-[\w-]+\([^)]* of ",
    "subgrid": r"subgrid",
    "ranges in media queries": r"@media[^{]*[<>]",
    "@scope, @property and @starting-style": r"@(scope|property|starting-style)",
    "line-height units": r"\dr?lh\b",
    "round(), mod() and rem()": r"\b(round|mod|rem)\(",
    "field-sizing": r"field-sizing",
    "text-wrap": r"text-wrap",
    "nesting": r"(^|[{}])\s*[^@{}\s][^{}]*\{[^{}]*\{",
    "@media (scripting)": r"\(scripting",
}
NEWER_SCRIPT = {
    "AbortSignal.any()": r"AbortSignal\.any",
    "newer selectors, which throw": r":has\(|:user-(in)?valid",
    "ARIA attributes as properties": r"\.aria[A-Z]|\.role\b",
    "copying array methods": r"\.(toSorted|toReversed|toSpliced|with)\(",
    "Array.fromAsync()": r"\.fromAsync\(",
    "groupBy()": r"\.groupBy\(",
    "Promise.withResolvers() and try()": r"Promise\.(withResolvers|try)",
    "set methods": r"\.(union|intersection|difference|symmetricDifference|isSubsetOf|isSupersetOf)\(",
    "iterator helpers": r"\.(keys|values|entries)\(\)\.(map|filter|find|some|every|forEach|toArray)\(",
    "URL.parse() and canParse()": r"URL\.(parse|canParse)",
    "the size of URLSearchParams": r"([pP]arams|URLSearchParams\([^)]*\))\.size",
    "look-behind in regular expressions": r"\(\?<[=!]",
    "checkVisibility()": r"checkVisibility",
    "requestIdleCallback()": r"requestIdleCallback",
    "popovers": r"(show|hide|toggle)Popover",
    "view transitions": r"startViewTransition",
    "the Navigation API": r"\bnavigation\.\w",
    "cookieStore": r"cookieStore",
    "setHTML() and parseHTML()": r"\.(set|parse)HTML",
    "the scrollend event": r"scrollend",
}
# Where this is not understood, two buttons are shown that do nothing without script.
HARMLESS_CSS = "@media (scripting: none) {\n  [data-copy], [data-print] { display: none; }\n}"


def without_comments(source):
    return re.sub(r"/\*.*?\*/|(?<!\S)//[^\n]*", "", source, flags=re.DOTALL)


def without_refinements(css):
    """What is left for a browser that passes no @supports test."""
    return re.sub(r"^@supports .*?^}", "", css, flags=re.DOTALL | re.MULTILINE)


def features_in(source, features):
    return [name for name, pattern in features.items() if re.search(pattern, without_comments(source))]


@pytest.mark.parametrize("path", STYLE_SHEETS, ids=lambda path: path.name)
def test_newer_css_stands_only_under_supports(path):
    css = without_refinements(path.read_text(encoding="utf-8")).replace(HARMLESS_CSS, "")
    assert features_in(css, NEWER_CSS) == []


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.name)
def test_scripts_use_nothing_newer(path):
    assert features_in(path.read_text(encoding="utf-8"), NEWER_SCRIPT) == []


def test_a_nested_rule_is_told_from_a_media_query():
    assert features_in("nav { color: red; a { color: blue; } }", NEWER_CSS) == ["nesting"]
    assert features_in("p { margin: 0; }\n@media print { a { color: blue; } }", NEWER_CSS) == []


def test_the_chosen_and_the_automatic_dark_theme_are_the_same():
    css = (STATIC / "site.css").read_text(encoding="utf-8")
    chosen, automatic = re.findall(r"color-scheme: dark;[^}]*", css)
    assert chosen == automatic
